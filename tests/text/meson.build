test('kernel reader',
  executable('test-reader',
    'files.c', 'forms.c', 'helpers.c', 'npy.c', 'round-trip.c', 'test-reader.c',
    dependencies: core_dep,
  ),
  args: '--tap',
  protocol: 'tap',
  env: test_env,
  timeout: 120,
)

images_program = executable('test-kernel-images', 'forms.c', 'helpers.c', 'test-images.c',
  dependencies: core_dep,
)

# GEGL's loaders leak. With no tolerance babl takes its longest ways between formats.
foreach name, env : { 'kernel images': {}, 'kernel images, slow babl': { 'BABL_TOLERANCE': '0.0' } }
  test(name, images_program,
    args: '--tap',
    protocol: 'tap',
    env: test_env + env,
    suite: 'unsanitized',
    timeout: 120,
  )
endforeach

test('kernel files through gegl',
  executable('test-kernel-command', 'forms.c', 'test-command.c', dependencies: gio_dep),
  args: '--tap',
  protocol: 'tap',
  env: test_env + { 'GEGL_GPU_DEVICE': 'native' },
  depends: test_depends,
  suite: 'unsanitized',
  timeout: 300,
)

# With any compiler the fuzzers' source is compiled; clang can link them too.
fuzz_sanitizers = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
foreach name : ['text', 'npy', 'fits', 'netpbm', 'radiance']
  fuzz_args = ['-DFUZZED=ggpu_matrix_from_' + name]
  if cc.get_id() == 'clang'
    executable('fuzz-' + name, 'fuzz/fuzz.c', reader_sources, '../../core/util/error.c',
      '../../core/plan/matrix.c',
      c_args: fuzz_args + fuzz_sanitizers,
      link_args: fuzz_sanitizers,
      include_directories: core_include,
      dependencies: [gio_dep, math_dep],
      build_by_default: false,
    )
  else
    static_library('fuzz-' + name, 'fuzz/fuzz.c',
      c_args: fuzz_args,
      include_directories: core_include,
      dependencies: gio_dep,
    )
  endif
endforeach
