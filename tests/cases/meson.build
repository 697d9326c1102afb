pixel_tests += {
  'name': 'cases',
  'program': executable('cases', 'cases.c', 'kernels.c', 'looks.c', 'scenes.c', 'table.c',
                        dependencies: reference_dep),
  'opencl_shards': 2,
}
