cli_env = environment(test_env)
cli_env.prepend('PATH', meson.project_build_root() / 'core' / 'cli')

test('gegl-gpu command', executable('test-cli', 'test-cli.c', dependencies: gio_dep),
  args: '--tap',
  protocol: 'tap',
  env: cli_env,
  depends: [gegl_gpu_cli, opencl_layer],
  suite: 'cli',
  timeout: 300,
)

# The distribution's Python, which has the readers that check the outputs.
system_python = import('python').find_installation('/usr/bin/python3',
  modules: ['PIL', 'astropy', 'gi', 'tifffile'],
  required: false,
)

if has_apply and system_python.found()
  apply_env = environment(test_env + {
    'GEGL_GPU_DEVICE': 'native',
    'OPENBLAS_NUM_THREADS': '1',
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': meson.project_source_root() / 'tests' / 'hosts',
  })
  apply_env.prepend('PATH', meson.project_build_root() / 'core' / 'cli')

  # A sanitizer would spoil the streams' figures for memory.
  foreach module, suite : { 'formats': [], 'batches': [], 'streams': 'unsanitized' }
    test('apply ' + module, system_python,
      args: [files('apply/run.py'), module],
      protocol: 'tap',
      env: apply_env,
      depends: [gegl_gpu_cli, gegl_gpu_apply, gegl_gpu_module, gegl_gpu_library, opencl_layer],
      suite: ['cli', suite],
      timeout: 600,
    )
  endforeach
endif
