core_sources += files(
  'channels.c',
  'user-kernel.c',
  'user-plan.c',
)
subdir('dialect')
subdir('objects')
