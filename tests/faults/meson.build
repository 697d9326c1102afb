dl_dep = cc.find_library('dl', required: false)

# Linking the real loader lets dlsym() find in it the functions that the layer doesn't wrap.
opencl_layer = shared_module('opencl-layer',
  'layer/commands.c', 'layer/objects.c', 'layer/platforms.c', 'layer/state.c',
  name_prefix: '',
  dependencies: [gio_dep, dl_dep, dependency('OpenCL', required: false)],
  link_args: '-Wl,--no-as-needed',
)

faults_program = executable('test-faults',
  'cache.c', 'devices.c', 'job.c', 'main.c', 'memory.c', 'scenario.c', 'start.c', 'stress.c',
  'sweep.c',
  c_args: ['-D_GNU_SOURCE', '-Wno-missing-field-initializers'], # Tables leave out defaults.
  dependencies: [reference_dep, dl_dep],
)

# -p takes a group only if its tests are directly in it. The sanitizers hold freed memory back,
# so memory isn't flat under them, and they slow the groups that start many processes.
foreach group, suites : {
  'cache': 'unsanitized',
  'devices': [],
  'flat-memory': 'unsanitized',
  'hung-driver': 'unsanitized',
  'memory': [],
  'small': 'unsanitized',
  'start': [],
  'sweep-start': 'unsanitized',
  'sweep-warm': [],
  'threads': [],
}
  test(group, faults_program,
    args: ['--tap', '-p', '/' + group],
    protocol: 'tap',
    env: test_env,
    depends: [test_depends, opencl_layer],
    suite: ['faults', suites],
    timeout: 600,
  )
endforeach
