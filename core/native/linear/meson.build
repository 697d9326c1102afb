native_isa_sources += files(
  'moments-fit.c',
  'moments-nonfinite.c',
  'moments.c',
  'multipole-fit.c',
  'multipole-line.c',
  'multipole.c',
  'row-product.c',
  'separable.c',
  'splines.c',
  'taps.c',
  'weighted-sum.c',
)
