native_sources += files('network.c')
native_isa_sources += files(
  'percentile-network.c',
  'percentile-ranks.c',
  'percentile.c',
)
