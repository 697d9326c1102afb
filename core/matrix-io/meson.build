# These need only GLib, so the fuzzers build them alone.
reader_sources = files(
  'check.c',
  'clean.c',
  'jpeg.c',
  'kernel-text.c',
  'npy.c',
  'preamble.c',
  'rows.c',
  'scanner.c',
  'separator.c',
  'table.c',
)

core_sources += [reader_sources, files('color.c', 'image.c', 'kernel-file.c', 'stamp.c')]
