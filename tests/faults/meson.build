dl_dep = cc.find_library('dl', required: false)

# Linking the real loader lets dlsym() find in it the functions that the layer doesn't wrap.
opencl_layer = shared_module('opencl-layer',
  'layer/commands.c', 'layer/objects.c', 'layer/platforms.c', 'layer/record.c', 'layer/state.c',
  name_prefix: '',
  dependencies: [gio_dep, dl_dep, dependency('OpenCL', required: false)],
  link_args: '-Wl,--no-as-needed',
)

# The dynamic linker loads this before the sanitizers' library.
opencl_hider = shared_module('opencl-hider', 'hider.c',
  name_prefix: '',
  c_args: ['-D_GNU_SOURCE', unsanitized_args],
  link_args: unsanitized_args,
)

faults_program = executable('test-faults',
  'absence.c', 'cache.c', 'choice.c', 'devices.c', 'job.c', 'main.c', 'memory.c', 'scenario.c',
  'start.c', 'stress.c', 'sweep.c', 'sweep-kernels.c', 'sweep-library.c', 'trials.c',
  c_args: '-D_GNU_SOURCE',
  include_directories: core_include,
  dependencies: [reference_dep, gegl_gpu_dep, dl_dep],
)

# -p takes a group only if its tests are directly in it. The sanitizers hold freed memory back, so
# memory isn't flat under them. They make a process four times as dear, and "sweep-start" needs
# the most; the first runs of "sweep-kernels" and "sweep-library" fail the same start for them.
once = 'sanitized-in-ci'
foreach group, settings : {
  'absence': { 'suite': once },
  'cache': { 'suite': 'unsanitized' },
  'choice': { 'suite': 'unsanitized' },
  'devices': { 'suite': once, 'priority': long },
  'flat-memory': { 'suite': 'unsanitized' },
  'hung-driver': { 'suite': once, 'priority': long },
  'memory': { 'suite': once },
  'small': { 'priority': long },
  'start': { 'suite': once, 'env': optimised },
  'sweep-composed': { 'suite': once, 'priority': long },
  'sweep-kernels': { 'suite': once, 'priority': long },
  'sweep-library': { 'suite': once, 'priority': longest },
  'sweep-start': { 'suite': 'unsanitized', 'priority': long },
  'sweep-warm': { 'suite': once, 'env': optimised },
  'threads': { 'suite': once, 'env': optimised },
}
  test(group, faults_program,
    args: ['--tap', '-p', '/' + group],
    protocol: 'tap',
    env: test_env + settings.get('env', {}),
    depends: [test_depends, opencl_layer, opencl_hider, gegl_gpu_cli],
    suite: ['faults', settings.get('suite', [])],
    priority: settings.get('priority', 0),
    timeout: 900,
  )
endforeach
