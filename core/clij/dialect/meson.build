dialect_reader_sources = files(
  'aliases.c',
  'args-reader.c',
  'number.c',
  'parameter.c',
  'placeholder.c',
  'script.c',
  'signature.c',
  'tokens.c',
  'uses.c',
  'value.c',
)
dialect_assembler_sources = files('assemble.c', 'macros.c')

core_sources += [dialect_reader_sources, dialect_assembler_sources, files('folders.c', 'work-size.c')]

example_kernels = meson.project_source_root() / 'data' / 'kernels'

core_sources += import('gnome').compile_resources('examples-resource',
  example_kernels / 'examples.gresource.xml',
  source_dir: example_kernels,
  c_name: 'ggpu_examples',
  extra_args: '--internal',
)

install_subdir(example_kernels,
  install_dir: get_option('datadir') / 'gegl-gpu' / 'example-kernels',
  strip_directory: true,
  exclude_files: 'examples.gresource.xml',
)
