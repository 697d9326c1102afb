# The benchmark is these two files, which also run away from the build tree.
bench_measurer = executable('gegl-gpu-measure',
  'measure/check.c', 'measure/editing.c', 'measure/hosts.c', 'measure/job.c', 'measure/main.c',
  'measure/photo.c', 'measure/trace.c', 'measure/traffic.c',
  dependencies: reference_dep,
)

bench_python = find_program('python3')
bench_driver = custom_target(
  output: 'gegl-gpu-bench',
  command: [bench_python, '-m', 'zipapp', meson.current_source_dir() / 'driver',
            '--main=benchmark.cli:main', '--python=/usr/bin/env python3', '--output=@OUTPUT@'],
  build_always_stale: true,
  build_by_default: true,
)

test('benchmark', find_program('smoke.sh'),
  args: meson.current_build_dir(),
  env: test_env,
  depends: [bench_measurer, bench_driver, test_depends, user_files],
  suite: 'unsanitized',
  timeout: 300,
)
