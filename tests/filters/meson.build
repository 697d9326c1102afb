programs = {}
foreach name : ['chains', 'hard-cases', 'decimal-comma', 'program', 'properties', 'regions', 'settings',
                'sliders', 'stock']
  programs += { name: executable(name, name + '.c', dependencies: reference_dep) }
endforeach

foreach name : ['regions', 'chains', 'settings']
  pixel_tests += {
    'name': name,
    'program': programs[name],
    'opencl': name == 'regions' ? 'unsanitized' : [],
  }
endforeach
pixel_tests += { 'name': 'hard-cases', 'program': programs['hard-cases'], 'priority': long }
pixel_tests += { 'name': 'gegl program', 'program': programs['program'], 'suite': 'unsanitized' }

# gegl_node_new_from_serialized() leaks, and so does glibc's setlocale() when LOCPATH is set.
pixel_tests += {
  'name': 'stock',
  'program': programs['stock'],
  'env': optimised,
  'suite': 'unsanitized',
  'priority': long,
}
pixel_tests += { 'name': 'decimal-comma', 'program': programs['decimal-comma'], 'suite': 'unsanitized' }

test('properties', programs['properties'],
  args: '--tap',
  protocol: 'tap',
  env: test_env,
  depends: test_depends,
)

sliders_env = environment(test_env + {
  'GEGL_GPU_DEVICE': 'opencl',
  'GEGL_GPU_OPENCL_LIBRARY': opencl_layer.full_path(),
  'GEGL_GPU_TEST_LAYER': 'gpu',
})
sliders_env.prepend('PATH', meson.project_build_root() / 'core' / 'cli')
test('sliders', programs['sliders'],
  args: '--tap',
  protocol: 'tap',
  env: sliders_env,
  depends: [test_depends, opencl_layer, gegl_gpu_cli],
  suite: ['opencl', 'unsanitized'],
  timeout: 600,
)

bands_program = executable('bands', 'bands.c', dependencies: reference_dep)
test('bands', bands_program,
  args: '--tap',
  protocol: 'tap',
  env: test_env + { 'GEGL_GPU_DEVICE': 'opencl' },
  depends: test_depends,
  suite: 'opencl',
  timeout: 600,
)

test('bands, mapped', bands_program,
  args: ['--tap', '-p', '/reference/input-read-twice'],
  protocol: 'tap',
  env: test_env + { 'GEGL_GPU_DEVICE': 'opencl', 'GEGL_GPU_STAGING': '0' },
  depends: test_depends,
  suite: ['opencl', 'unsanitized'],
  timeout: 600,
)
