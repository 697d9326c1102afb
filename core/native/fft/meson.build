native_isa_sources += files(
  'fft-double.c',
  'fft-float.c',
  'fft.c',
)
