core_sources += files(
  'backend.c',
  'debug.c',
  'exit-guard.c',
  'learnt.c',
  'policy.c',
  'run.c',
  'samples.c',
  'split.c',
  'warm-up.c',
)
