native_sources += files('ledger.c')
native_isa_sources += files(
  'chords.c',
  'columns.c',
  'fold.c',
  'layer.c',
  'lines.c',
  'presence.c',
  'totals.c',
)
