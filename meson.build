project('gegl-gpu', 'c',
  version: '0.1.0',
  license: 'LGPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'buildtype=debugoptimized', 'warning_level=2'],
)

cc = meson.get_compiler('c')
is_windows = host_machine.system() == 'windows'

gegl_dep = dependency('gegl-0.4', version: '>= 0.4.42', include_type: 'system')
gio_dep = dependency('gio-2.0', version: '>= 2.68', include_type: 'system')
gmodule_dep = dependency('gmodule-no-export-2.0', include_type: 'system')
math_dep = cc.find_library('m', required: false)

# Only the headers: the loader is opened at run time.
cc.has_header(host_machine.system() == 'darwin' ? 'OpenCL/cl.h' : 'CL/cl.h', required: true)

add_project_arguments(
  '-D_DEFAULT_SOURCE',
  '-DG_LOG_DOMAIN="gegl-gpu"',
  '-DGETTEXT_PACKAGE="gegl-gpu"',
  '-DGGPU_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments('-Wno-unused-parameter', '-Wno-missing-field-initializers',
    '-Wshadow', '-Wvla'),
  language: 'c',
)

# There GCC misaligns the stack for AVX, which is its bug 54412, and GIMP has none of its DLLs.
if is_windows and cc.get_id() == 'gcc'
  add_project_arguments('-Wa,-muse-unaligned-vector-move', language: 'c')
  add_project_link_arguments('-static', language: 'c')
endif

subdir('kernels')
subdir('core')
subdir('operations')
subdir('core/api')
subdir('core/cli')
subdir('po')
subdir('data')

# The tests need Linux. Of those for Windows, tests/platforms/windows.sh builds only what it names.
if build_machine.system() == 'linux'
  subdir('tests')
  if is_windows
    subdir('tests/platforms/windows')
  endif
endif
