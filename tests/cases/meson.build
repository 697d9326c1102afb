cases_program = executable('cases', 'cases.c', 'kernels.c', 'looks.c', 'scenes.c', 'table.c',
  dependencies: reference_dep,
)

# The sanitizers don't see into kernels, so the small cases serve them for OpenCL's host code.
pixel_tests += {
  'name': 'cases',
  'program': cases_program,
  'env': optimised,
  'opencl_shards': 2,
  'opencl_suite': 'unsanitized',
}

foreach part : ['1/2', '2/2']
  test('small cases ' + part, cases_program,
    args: '--tap',
    protocol: 'tap',
    env: test_env
         + { 'GEGL_GPU_DEVICE': 'opencl', 'GEGL_GPU_TEST_SMALL': '1', 'GEGL_GPU_TEST_SHARD': part },
    depends: test_depends,
    suite: 'oclgrind',
    timeout: 600,
  )
endforeach

# The C path's copy for processors without AVX2.
test('cases on native baseline', cases_program,
  args: '--tap',
  protocol: 'tap',
  env: test_env + { 'GEGL_GPU_DEVICE': 'native', 'GEGL_GPU_SIMD': 'baseline' },
  depends: test_depends,
  suite: ['native', 'unsanitized'],
  timeout: 600,
)
