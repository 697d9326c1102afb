core_sources += files('grid.c', 'slab.c', 'traffic.c')
