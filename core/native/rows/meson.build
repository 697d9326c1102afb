native_sources += files('codec.c', 'curves.c', 'input.c', 'stages.c')
native_isa_sources += files(
  'keys.c',
  'lanes.c',
  'row.c',
  'tone.c',
)
