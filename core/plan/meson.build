core_sources += files('matrix.c')
