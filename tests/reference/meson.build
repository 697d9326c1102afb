reference_sources = [
  'curve.c', 'extend.c', 'linear.c', 'picture.c', 'psf.c',
  'rank.c', 'reference.c', 'settings.c', 'taps.c', 'tone.c',
]
foreach name : families
  reference_sources += name + '.c'
endforeach

# The naive loops would take most of a sanitized run.
reference_library = static_library('reference', reference_sources,
  c_args: unsanitized_args,
  dependencies: support_dep,
  override_options: ['optimization=3'],
)

reference_dep = declare_dependency(link_with: reference_library, dependencies: support_dep)
