pixel_tests += {
  'name': 'median', 'env': optimised,
  'program': executable('median', 'median.c', dependencies: reference_dep),
  'env': { 'GEGL_GPU_MEMORY': '4' },
}
