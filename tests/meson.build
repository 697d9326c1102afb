tests_include = include_directories('.')

# GEGL_PATH replaces GEGL's own folders. PoCL's cache follows XDG_CACHE_HOME, unless the caller
# sets POCL_CACHE_DIR. Its optimiser makes a compile about four times as long, so a test has it
# only if it computes much, or shares its programs with another that has it.
module_dir = meson.project_build_root() / 'operations'
test_env = {
  'GEGL_PATH': ':'.join(module_dir, gegl_dep.get_variable('pluginsdir')),
  'XDG_CACHE_HOME': meson.current_build_dir() / 'cache',
  'XDG_DATA_HOME': meson.current_build_dir() / 'data',
  'POCL_EXTRA_BUILD_FLAGS': '-cl-opt-disable',
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
}
optimised = { 'POCL_EXTRA_BUILD_FLAGS': '' }
test_depends = [gegl_gpu_module]
unsanitized_args = cc.get_supported_arguments('-fno-sanitize=all')

# Priorities. Long tests start first, so that none is left to run alone at the end.
longest = 2
long = 1

# A folder adds { 'name': …, 'program': executable(…) } to have a GTest program run once on each
# back end. Optional keys: 'args', 'env', 'suite', 'priority', and 'opencl' for further suites of
# that run alone.
pixel_tests = []

# Each family of filters has its reference in reference/NAME.c and its cases in cases/rows/NAME.c.
families = [
  'basic',
  'bilateral',
  'deconvolve',
  'despeckle',
  'blurs',
  'outline',
  'dehaze',
  'denoise',
  'guided',
  'unsharp',
]
configure_file(output: 'families.h', configuration: {
  'TEST_FAMILIES(X)': 'X (' + ') X ('.join(families) + ')',
})

subdir('support')
subdir('reference')
subdir('plan')
subdir('auto')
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
subdir('effects')
subdir('sessions')
subdir('restoring')
subdir('dialect')
subdir('released')

foreach entry : pixel_tests
  foreach device : ['native', 'opencl']
    test('@0@ on @1@'.format(entry['name'], device), entry['program'],
      args: ['--tap', entry.get('args', [])],
      protocol: 'tap',
      env: test_env + { 'GEGL_GPU_DEVICE': device } + entry.get('env', {}),
      depends: test_depends,
      suite: [device, entry.get('suite', []), entry.get(device, [])],
      priority: entry.get('priority', 0),
      timeout: 1800,
    )
  endforeach
endforeach
