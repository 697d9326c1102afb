core_sources += files(
  'blur.c',
  'common.c',
  'derivative.c',
  'filter2d.c',
  'linear.c',
  'rank.c',
  'terms.c',
)
