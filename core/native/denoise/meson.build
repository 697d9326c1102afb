native_isa_sources += files('denoise.c')
