pixel_tests += {
  'name': 'fft',
  'program': executable('fft', 'fft.c', dependencies: support_dep),
}
