reference_library = static_library('reference',
  'curve.c', 'linear.c', 'rank.c', 'reference.c', 'settings.c', 'taps.c', 'tone.c',
  dependencies: support_dep,
)

reference_dep = declare_dependency(link_with: reference_library, dependencies: support_dep)
