core_sources += files(
  'channels.c',
  'slices.c',
  'user-kernel.c',
  'user-plan.c',
)
subdir('dialect')
subdir('objects')
