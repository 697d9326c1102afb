native_isa_sources += files('bilateral.c')
