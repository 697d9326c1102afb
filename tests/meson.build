tests_include = include_directories('.')

# GEGL_PATH replaces GEGL's own folders. PoCL's cache follows XDG_CACHE_HOME, unless the caller
# sets POCL_CACHE_DIR. Its optimiser would take three quarters of the tests' time, so only
# those that compute much or compile little have it.
module_dir = meson.project_build_root() / 'operations'
test_env = {
  'GEGL_PATH': ':'.join(module_dir, gegl_dep.get_variable('pluginsdir')),
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'POCL_EXTRA_BUILD_FLAGS': '-cl-opt-disable',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
}
optimised = { 'POCL_EXTRA_BUILD_FLAGS': '' }
test_depends = [gegl_gpu_module]
unsanitized_args = cc.get_supported_arguments('-fno-sanitize=all')

# A folder adds { 'name': …, 'program': executable(…) } to have a GTest program run once on each
# back end. Optional keys: 'args', 'env', 'suite', 'opencl_suite' (such as 'oclgrind'), and
# 'opencl_shards', for a program that takes GEGL_GPU_TEST_SHARD=I/N.
pixel_tests = []

subdir('support')
subdir('reference')
subdir('fft')
subdir('median')
subdir('native')
subdir('text')
subdir('faults')
subdir('cli')
subdir('bench')
subdir('hosts')
subdir('cases')
subdir('filters')
subdir('dialect')

foreach entry : pixel_tests
  foreach device : ['native', 'opencl']
    shards = entry.get(device + '_shards', 1)
    foreach shard : range(shards)
      part = shards > 1 ? '@0@/@1@'.format(shard + 1, shards) : ''
      test('@0@ on @1@ @2@'.format(entry['name'], device, part).strip(), entry['program'],
        args: ['--tap', entry.get('args', [])],
        protocol: 'tap',
        env: test_env + { 'GEGL_GPU_DEVICE': device, 'GEGL_GPU_TEST_SHARD': part }
             + entry.get('env', {}),
        depends: test_depends,
        suite: [device, entry.get('suite', []), entry.get(device + '_suite', [])],
        timeout: 1800,
      )
    endforeach
  endforeach
endforeach
