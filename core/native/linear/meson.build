native_isa_sources += files(
  'multipole-line.c',
  'multipole.c',
  'separable.c',
  'taps.c',
  'weighted-sum.c',
)
