core_sources += files(
  'denoise.c',
  'extreme.c',
  'fft-transform.c',
  'fft.c',
  'linear.c',
  'lines.c',
  'pass.c',
  'percentile-ranks.c',
  'percentile.c',
  'pointwise.c',
  'reduce.c',
  'windows.c',
)
