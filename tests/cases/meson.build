cases_sources = ['cases.c', 'kernels.c', 'looks.c', 'scenes.c']
foreach name : families
  cases_sources += 'rows' / name + '.c'
endforeach
cases_program = executable('cases', cases_sources, dependencies: reference_dep)

native = { 'GEGL_GPU_DEVICE': 'native' }
# PoCL's compiler spends a fifth of its time in malloc() otherwise.
opencl = {
  'GEGL_GPU_DEVICE': 'opencl',
  'GLIBC_TUNABLES': 'glibc.malloc.tcache_count=4000:glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216',
}
first = opencl + { 'GEGL_GPU_TEST_SHARD': '1/3' }
basic = { 'GEGL_GPU_TEST_FAMILY': 'basic' }
composed = { 'GEGL_GPU_TEST_FAMILY': '-basic' }
small = opencl + { 'GEGL_GPU_TEST_SMALL': '1' }

# Name, environment, suites and priority. "baseline" is the C path's copy for processors without
# AVX2. The first shard has every row, and so shows the sanitizers all of OpenCL's host code; the
# others vary the kernels' formats.
foreach run : [
  ['cases on native 1/3', native + { 'GEGL_GPU_TEST_SHARD': '1/3' }, 'native', long],
  ['cases on native 2/3', native + { 'GEGL_GPU_TEST_SHARD': '2/3' }, ['native', 'unsanitized'], long],
  ['cases on native 3/3', native + { 'GEGL_GPU_TEST_SHARD': '3/3' }, 'native', longest],
  ['cases on native baseline', native + { 'GEGL_GPU_SIMD': 'baseline' }, ['native', 'unsanitized'], long],
  ['cases on opencl 1/3', first + basic + optimised, 'opencl', longest + 1],
  ['composed cases on opencl 1/3', first + composed + optimised, ['opencl', 'unsanitized'], longest],
  ['cases on opencl 2/3', opencl + { 'GEGL_GPU_TEST_SHARD': '2/3' }, ['opencl', 'unsanitized'], longest],
  ['cases on opencl 3/3', opencl + { 'GEGL_GPU_TEST_SHARD': '3/3' }, ['opencl', 'unsanitized'], longest],
  ['small cases 1/2', small + { 'GEGL_GPU_TEST_SHARD': '1/2' }, ['oclgrind', 'not-in-ci'], 0],
  ['small cases 2/2', small + { 'GEGL_GPU_TEST_SHARD': '2/2' }, ['oclgrind', 'not-in-ci'], 0],
]
  test(run[0], cases_program,
    args: '--tap',
    protocol: 'tap',
    env: test_env + run[1],
    depends: test_depends,
    suite: run[2],
    priority: run[3],
    timeout: 1800,
  )
endforeach

test('small case, mapped', cases_program,
  args: ['--tap', '-p', '/min/3x3'],
  protocol: 'tap',
  env: test_env + small + { 'GEGL_GPU_STAGING': '0' },
  depends: test_depends,
  suite: ['oclgrind', 'not-in-ci'],
)
