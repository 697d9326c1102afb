filter_names = [
  'min',
  'max',
  'morphology',
  'median',
  'boxblur',
  'gaussian',
  'motionblur',
  'lensblur',
  'outline',
  'filter2d',
  'laplacian',
  'sobel',
  'unsharp',
  'guided',
  'guided2',
  'dehaze',
  'bilateral',
  'deconvolve',
  'despeckle',
  'denoise',
]

operations_include = include_directories('.')
locale_args = ['-DGGPU_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir'))]

filter_sources = files('gpu-kernel.c', 'gpu-user.c', 'list.c')
filter_calls = []
foreach name : filter_names
  filter_sources += files('gpu-' + name + '.c')
  filter_calls += 'F (@0@)'.format(name.underscorify())
endforeach
configure_file(output: 'list.h', configuration: { 'GGPU_FOR_EACH_FILTER(F)': ' '.join(filter_calls) })

# The descriptions. The module, the C library and the command each link them beside the core.
filters_library = static_library('gegl-gpu-filters', filter_sources,
  include_directories: core_include,
  dependencies: core_deps,
  gnu_symbol_visibility: 'hidden',
  pic: true,
)

operation_sources = files(
  'gegl/chain.c',
  'gegl/enlarger.c',
  'gegl/filter.c',
  'gegl/gimp.c',
  'gegl/module.c',
  'gegl/neighbours.c',
  'gegl/operation.c',
  'gegl/register.c',
  'gegl/results.c',
  'gegl/server.c',
  'gegl/shortage.c',
  'gegl/translations.c',
)

# GEGL loads every .so below a folder of GEGL_PATH, so build no other one in or below this folder.
gegl_gpu_module = shared_module('gegl-gpu', operation_sources,
  name_prefix: '',
  c_args: locale_args,
  link_with: filters_library,
  dependencies: core_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,--exclude-libs,ALL'),
  install: true,
  install_dir: get_option('libdir') / 'gegl-0.4',
)

subdir('gimp-2.10')
