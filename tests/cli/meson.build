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
