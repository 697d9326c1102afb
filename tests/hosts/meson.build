test('dialogs',
  executable('dialog-test', 'dialog-test.c', dependencies: support_dep, export_dynamic: true),
  args: '--tap', protocol: 'tap', env: test_env, depends: test_depends,
)

# These run other programs. GIMP 3 has a system of its own, and is left to gimp3.sh.
host_tests = {}
if find_program('parallel', required: false).found() and has_apply and system_python.found()
  host_tests += { 'examples': ['bash', '-c', 'PATH=$0:$PATH exec "$@"',
    meson.project_build_root() / 'core' / 'cli', system_python.full_path(), files('examples_test.py')] }
endif
if find_program('gimp-console-2.10', required: false).found() and gimp2_dep.found()
  host_tests += { 'GIMP 2.10': ['bash', files('gimp2.sh'), meson.project_build_root()] }
  if has_apply
    host_tests += { 'installation': ['bash', files('install.sh'), meson.project_build_root()] }
  endif
endif

foreach name, command : host_tests
  test(name, find_program('env'),
    args: command,
    protocol: 'tap',
    env: test_env + { 'PYTHONDONTWRITEBYTECODE': '1' },
    depends: user_files,
    suite: ['hosts', 'unsanitized', name == 'GIMP 2.10' and 'installation' in host_tests ? 'not-in-ci' : []],
    priority: long,
    timeout: 900,
  )
endforeach
