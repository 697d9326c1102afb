core_sources += files(
  'blur.c',
  'by-name.c',
  'common.c',
  'derivative.c',
  'filter2d.c',
  'linear.c',
  'rank.c',
  'terms.c',
)
