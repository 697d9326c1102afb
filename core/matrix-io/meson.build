# These need only GLib, so the fuzzers build them alone.
reader_sources = files(
  'array.c',
  'check.c',
  'clean.c',
  'fits.c',
  'jpeg.c',
  'kernel-text.c',
  'netpbm.c',
  'npy.c',
  'preamble.c',
  'radiance.c',
  'rows.c',
  'scanner.c',
  'separator.c',
  'table.c',
  'tiff.c',
)

core_sources += [reader_sources, files('color.c', 'image.c', 'kernel-file.c', 'stamp.c')]
