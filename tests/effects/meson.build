pixel_tests += {
  'name': 'effects',
  'program': executable('effects', 'effects.c', 'blurs.c', 'extend.c', 'outline.c',
                        dependencies: reference_dep),
  'opencl': 'unsanitized',
}
