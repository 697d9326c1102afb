core_sources += files(
  'common.c',
  'condition.c',
  'derivative.c',
  'filters.c',
  'graph.c',
  'guided.c',
  'linear.c',
  'psf.c',
  'rank.c',
  'settings.c',
  'terms.c',
  'window.c',
)
