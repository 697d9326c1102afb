core_sources += files(
  'error.c',
  is_windows ? 'system-windows.c' : 'system-unix.c',
)
