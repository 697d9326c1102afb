native_sources += files('network.c')
native_isa_sources += files(
  'distance.c',
  'percentile-levels.c',
  'percentile-network.c',
  'percentile-ranks.c',
  'percentile.c',
)
