gimp2_dep = dependency('gimpui-2.0', version: '>= 2.10', required: get_option('gimp2'),
  include_type: 'system',
)

if gimp2_dep.found()
  # GIMP's own folder, moved under our prefix. It isn't in the multiarch libdir on Debian.
  gimp2 = dependency('gimp-2.0')
  gimp2_folder = gimp2.get_variable('gimplibdir').replace(gimp2.get_variable('prefix') + '/', '')

  gimp2_plug_in = executable('gegl-gpu',
    'arguments.c', 'controls.c', 'dialog.c', 'graph.c', 'main.c', '../gegl/translations.c',
    '../../core/filters/condition.c', '../../core/matrix-io/color.c',
    c_args: locale_args,
    include_directories: [core_include, operations_include],
    dependencies: [gegl_dep, gimp2_dep, math_dep],
    install: true,
    install_dir: gimp2_folder / 'plug-ins' / 'gegl-gpu',
  )
endif
