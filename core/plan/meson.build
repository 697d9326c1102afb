core_sources += files(
  'denoise.c',
  'fft.c',
  'matrix.c',
  'percentile-window.c',
  'plan.c',
  'reduction.c',
  'region.c',
  'schedule.c',
  'shape.c',
  'step.c',
  'work.c',
)
