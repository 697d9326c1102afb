core_sources += files(
  'copy.c',
  'grid.c',
  'tile-map.c',
  'tile-pool.c',
  'tiles.c',
)
