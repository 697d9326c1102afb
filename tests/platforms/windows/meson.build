# tests/platforms/windows.sh runs these under Wine.
windows_program = executable('test-windows', 'gegl-program.c', 'lifetime.c', 'main.c', 'paths.c',
  dependencies: reference_dep,
)

guarded_library = shared_library('guarded',
  '../../../core/run/exit-guard.c', '../../../core/util/system-windows.c',
  include_directories: core_include,
  dependencies: gio_dep,
)

alias_target('windows-tests', cases_program, windows_program, guarded_library,
  executable('mock-magick', 'magick.c'),
  executable('check-outline', '../../dialect/installed/check-outline.c', dependencies: support_dep),
)
