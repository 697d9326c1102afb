gegl_gpu_cli = executable('gegl-gpu',
  'apply.c', 'bar.c', 'check.c', 'compile.c', 'devices.c', 'exit.c', 'main.c', 'prepare.c',
  by_name_sources,
  link_with: filters_library,
  dependencies: core_dep,
  install: true,
)

# libtiff and CFITSIO are libvips's own.
apply_option = get_option('apply').disable_auto_if(is_windows)
apply_deps = []
has_apply = true
foreach name, version : { 'vips': '>= 8.14', 'libtiff-4': '>= 4.5', 'cfitsio': '>= 4' }
  apply_deps += dependency(name, version: version, include_type: 'system', required: apply_option)
  has_apply = has_apply and apply_deps[-1].found()
endforeach

if has_apply
  gegl_gpu_apply = executable('gegl-gpu-apply',
    'apply/ahead.c',
    'apply/batch.c',
    'apply/chain.c',
    'apply/colour.c',
    'apply/convert.c',
    'apply/draft.c',
    'apply/files.c',
    'apply/fits-file.c',
    'apply/main.c',
    'apply/picture.c',
    'apply/report.c',
    'apply/samples.c',
    'apply/stage.c',
    'apply/stream.c',
    'apply/tiff-plain.c',
    'apply/tiff-read.c',
    'apply/tiff-write.c',
    'apply/vips-file.c',
    'bar.c',
    'exit.c',
    by_name_sources,
    link_with: filters_library,
    dependencies: [core_dep, apply_deps, dependency('threads')],
    install: true,
  )
endif
