core_sources += files('copy.c', 'grid.c', 'mosaic.c', 'slab.c', 'traffic.c')
