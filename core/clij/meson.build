core_sources += files(
  'channels.c',
  'control.c',
  'declaration.c',
  'slices.c',
  'tags.c',
  'user-kernel.c',
  'user-plan.c',
)
subdir('dialect')
subdir('objects')
