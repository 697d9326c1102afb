restoring_program = executable('restoring', 'deconvolve.c', 'dehaze.c', 'despeckle.c', 'denoise.c',
  'guided.c', 'promises.c', 'restoring.c',
  dependencies: reference_dep,
)

# A GPU takes the FFT only for a picture that is too large for the small budget.
pixel_tests += [
  {
    'name': 'restoring',
    'program': restoring_program,
    'args': ['-s', '/deconvolve/stars/fft'],
    'env': { 'GEGL_GPU_MEMORY': '4' },
    'priority': long,
  },
  {
    'name': 'stars',
    'program': restoring_program,
    'args': ['-p', '/deconvolve/stars/fft'],
    'env': optimised,
    'suite': 'unsanitized',
  },
]
