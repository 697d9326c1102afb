# The naive loops would take most of a sanitized run.
reference_library = static_library('reference',
  'curve.c', 'linear.c', 'rank.c', 'reference.c', 'settings.c', 'taps.c', 'tone.c',
  c_args: unsanitized_args,
  dependencies: support_dep,
  override_options: ['optimization=3'],
)

reference_dep = declare_dependency(link_with: reference_library, dependencies: support_dep)
