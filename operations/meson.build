operations_include = include_directories('.')
locale_args = ['-DGGPU_LOCALE_DIR="@0@"'.format(get_option('prefix') / get_option('localedir'))]

operation_sources = files(
  'base/chain.c',
  'base/filter.c',
  'base/kernel.c',
  'base/operation.c',
  'base/register.c',
  'base/sweep.c',
  'base/translations.c',
  'gpu-kernel.c',
  'module.c',
)

# GEGL loads every .so below a folder of GEGL_PATH, so build no other one in or below this folder.
gegl_gpu_module = shared_module('gegl-gpu', operation_sources,
  name_prefix: '',
  c_args: locale_args,
  dependencies: core_dep,
  gnu_symbol_visibility: 'hidden',
  link_args: cc.get_supported_link_arguments('-Wl,-z,nodelete', '-Wl,--exclude-libs,ALL'),
  install: true,
  install_dir: get_option('libdir') / 'gegl-0.4',
)

subdir('gimp-2.10')
