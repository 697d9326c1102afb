# gegl-gpu.h and properties.txt are those of version 0.1.0. They never change.
released_program = executable('program', 'program.c',
  c_args: '-D_GNU_SOURCE',
  link_with: gegl_gpu_library,
  dependencies: [gegl_dep, dl_dep],
)

test('released program', released_program,
  args: '--tap',
  protocol: 'tap',
  env: test_env + { 'GEGL_GPU_DEVICE': 'opencl' },
  suite: 'opencl',
  timeout: 300,
)

test('released properties', executable('properties', 'properties.c', dependencies: support_dep),
  args: '--tap',
  protocol: 'tap',
  env: test_env,
  depends: test_depends,
)
