native_isa_sources += files(
  'dense.c',
  'multipole.c',
  'separable.c',
  'smooth.c',
  'taps.c',
)
