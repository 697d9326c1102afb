core_sources += files(
  'user-kernel.c',
  'user-pixels.c',
)
subdir('dialect')
subdir('objects')
