gegl_gpu_cli = executable('gegl-gpu',
  'check.c', 'compile.c', 'devices.c', 'main.c',
  dependencies: core_dep,
  install: true,
)
