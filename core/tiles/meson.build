core_sources += files(
  'copy.c',
  'grid.c',
  'pages.c',
  'tile-map.c',
  'tile-pool.c',
  'tiles.c',
)
