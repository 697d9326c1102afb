core_sources += files('backend.c', 'exit-guard.c', 'run.c')
