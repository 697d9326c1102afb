core_sources += files('curve.c', 'pixel.c', 'placeholders.c')
