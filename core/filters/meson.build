filter_names = [
  'min',
  'max',
  'morphology',
  'median',
  'boxblur',
  'gaussian',
  'filter2d',
  'laplacian',
  'sobel',
]

filter_calls = []
foreach name : filter_names
  core_sources += files('gpu-' + name + '.c')
  filter_calls += 'F (@0@)'.format(name.underscorify())
endforeach
configure_file(output: 'list.h', configuration: { 'GGPU_FOR_EACH_FILTER(F)': ' '.join(filter_calls) })

core_sources += files(
  'by-name.c',
  'common.c',
  'condition.c',
  'derivative.c',
  'filters.c',
  'linear.c',
  'rank.c',
  'settings.c',
  'terms.c',
  'window.c',
)
