pixel_tests += {
  'name': 'restoring',
  'program': executable('restoring', 'deconvolve.c', 'dehaze.c', 'despeckle.c',
                        'denoise.c', 'guided.c', 'promises.c', 'restoring.c',
                        dependencies: reference_dep),
  'env': { 'GEGL_GPU_MEMORY': '4' },
  'priority': long,
}
