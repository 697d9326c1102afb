native_isa_sources += files('chords.c', 'combine.c', 'lines.c', 'passes.c', 'totals.c')
