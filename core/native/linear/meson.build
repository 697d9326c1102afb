native_isa_sources += files(
  'multipole-fit.c',
  'multipole-line.c',
  'multipole.c',
  'separable.c',
  'splines.c',
  'taps.c',
  'weighted-sum.c',
)
