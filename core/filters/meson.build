core_sources += files(
  'common.c',
  'condition.c',
  'derivative.c',
  'linear.c',
  'rank.c',
  'settings.c',
  'terms.c',
  'window.c',
)
