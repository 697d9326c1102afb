by_name_sources = files('by-name.c')

# core/clij defines most of the public functions, so the library is the whole core with all else
# hidden. It stays loaded, as the module does, because a driver's threads can outlive dlclose().
exports = meson.current_source_dir() / 'gegl-gpu.map'

gegl_gpu_library = shared_library('gegl-gpu', by_name_sources, 'image-filter.c',
  is_windows ? 'resident-windows.c' : [],
  c_args: export_args,
  include_directories: core_include,
  link_whole: [core_library, filters_library],
  dependencies: core_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: is_windows ? [] : cc.get_supported_link_arguments('-Wl,--version-script=' + exports,
    '-Wl,-z,nodelete'),
  link_depends: exports,
  version: '0.1.0',
  soversion: '0',
  install: true,
)

install_headers('gegl-gpu.h')

import('pkgconfig').generate(
  name: 'gegl-gpu',
  description: 'Typed images, filters and CLIJ kernels on an OpenCL device',
  version: meson.project_version(),
  libraries: ['-L${libdir}', '-lgegl-gpu'],
  requires: 'gegl-0.4 >= 0.4.42',
)

# As a user's program sees the library.
gegl_gpu_dep = declare_dependency(
  link_with: gegl_gpu_library,
  include_directories: include_directories('.'),
  dependencies: gegl_dep,
)
