# The benchmark is these two files, which also run away from the build tree.
bench_measurer = executable('gegl-gpu-measure',
  'measure/check.c', 'measure/hosts.c', 'measure/job.c', 'measure/main.c', 'measure/trace.c',
  'measure/traffic.c',
  dependencies: support_dep,
)

bench_python = find_program('python3')
bench_driver = custom_target(
  output: 'gegl-gpu-bench',
  command: [bench_python, '-m', 'zipapp', meson.current_source_dir() / 'driver',
            '--main=benchmark.cli:main', '--python=/usr/bin/env python3', '--output=@OUTPUT@'],
  depend_files: files(
    'driver/benchmark/chart.py',
    'driver/benchmark/cli.py',
    'driver/benchmark/filters.py',
    'driver/benchmark/peers/cupy_peer.py',
    'driver/benchmark/peers/npp_peer.py',
    'driver/benchmark/peers/opencv_peer.py',
    'driver/benchmark/peers/peer.py',
    'driver/benchmark/peers/serve.py',
    'driver/benchmark/rows.py',
    'driver/benchmark/sections.py',
    'driver/benchmark/session.py',
    'driver/benchmark/situations.py',
    'driver/benchmark/table.py',
    'driver/benchmark/targets.py',
    'driver/benchmark/workers.py',
  ),
  build_by_default: true,
)

test('benchmark', find_program('smoke.sh'),
  args: meson.current_build_dir(),
  env: test_env,
  depends: [bench_measurer, bench_driver, test_depends],
  suite: 'unsanitized',
  timeout: 300,
)
