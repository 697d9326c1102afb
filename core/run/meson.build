core_sources += files('run.c')
