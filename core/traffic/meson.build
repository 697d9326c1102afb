core_sources += files('grid.c', 'mosaic.c', 'slab.c', 'traffic.c')
