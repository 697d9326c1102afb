gegl_gpu_cli = executable('gegl-gpu',
  'check.c', 'compile.c', 'devices.c', 'main.c', by_name_sources,
  link_with: filters_library,
  dependencies: core_dep,
  install: true,
)
