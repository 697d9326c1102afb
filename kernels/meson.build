kernel_files = [
  'arithmetic.h',
  'block-lines.h',
  'box.cl',
  'chords.h',
  'curve.h',
  'dense.cl',
  'dialect.h',
  'extreme.cl',
  'fft-butterfly.h',
  'fft-inner.cl',
  'fft-lines.cl',
  'fft-pixels.cl',
  'fft.h',
  'fused.h',
  'lines.h',
  'pointwise.cl',
  'probe.cl',
  'rank.h',
  'separable.cl',
  'slide.h',
  'stencil.h',
  'step.h',
  'weighted-lines.h',
]

kernel_list = configure_file(
  input: 'kernels.gresource.xml.in',
  output: 'kernels.gresource.xml',
  configuration: {'files': '<file>' + '</file><file>'.join(kernel_files) + '</file>'},
)

kernel_resources = import('gnome').compile_resources('kernel-resources', kernel_list,
  source_dir: meson.current_source_dir(),
  c_name: 'ggpu_kernels',
  extra_args: ['--manual-register'],
)
