pixel_tests += {
  'name': 'median',
  'program': executable('median', 'median.c', dependencies: reference_dep),
  'env': optimised + { 'GEGL_GPU_MEMORY': '4' },
  'priority': long,
}
