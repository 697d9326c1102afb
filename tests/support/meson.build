support_library = static_library('support',
  'describe.c', 'formats.c', 'graph.c', 'image.c', 'log.c', 'seeded.c', 'spaces.c', 'support.c',
  include_directories: tests_include,
  dependencies: [gegl_dep, gio_dep, math_dep],
)

support_dep = declare_dependency(
  link_with: support_library,
  include_directories: tests_include,
  dependencies: [gegl_dep, gio_dep, math_dep],
)
