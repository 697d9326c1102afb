core_include = include_directories('.', '../kernels')
core_deps = [gegl_dep, gio_dep, gmodule_dep, math_dep]

# Each folder adds its files to core_sources, or a library with flags of its own to core_parts.
core_sources = [kernel_resources]
core_parts = []

# From the lowest floor up: see docs/architecture.md.
subdir('util')
subdir('pixel')
subdir('plan')
subdir('tiles')
subdir('matrix-io')
subdir('native')
subdir('cl')
subdir('run')
subdir('filters')
subdir('clij')

export_args = ['-DGEGL_GPU_COMPILATION']

core_library = static_library('gegl-gpu-core', core_sources,
  c_args: export_args,
  include_directories: core_include,
  dependencies: core_deps,
  link_whole: core_parts,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

core_dep = declare_dependency(
  link_with: core_library,
  include_directories: core_include,
  dependencies: core_deps,
)
