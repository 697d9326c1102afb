core_sources += files(
  'fft.c',
  'matrix.c',
  'percentile-window.c',
  'plan.c',
  'region.c',
  'shape.c',
  'step.c',
)
