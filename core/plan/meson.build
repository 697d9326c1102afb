core_sources += files('matrix.c', 'plan.c', 'region.c', 'shape.c', 'step.c')
