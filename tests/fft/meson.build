pixel_tests += {
  'name': 'fft',
  'env': optimised,
  'program': executable('fft', 'fft.c', dependencies: support_dep),
  'priority': long,
}
