core_sources += files('fft.c', 'matrix.c', 'plan.c', 'region.c', 'selection.c', 'shape.c', 'step.c')
