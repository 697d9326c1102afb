foreach name, file : { 'dialect readers': 'readers', 'declarations': 'declarations' }
  test(name,
    executable('test-' + file, file + '.c', dependencies: [core_dep, support_dep]),
    args: '--tap',
    protocol: 'tap',
    env: test_env,
  )
endforeach

test_library = executable('test-library',
  'library/arguments.c',
  'library/filters.c',
  'library/images.c',
  'library/launches.c',
  'library/library.c',
  'library/placeholders.c',
  dependencies: [gegl_gpu_dep, support_dep],
)

test_kernel_operations = executable('test-kernel-operations',
  'operations/declared.c',
  'operations/files.c',
  'operations/operations.c',
  'operations/pixels.c',
  'operations/second-input.c',
  'operations/trust.c',
  dependencies: support_dep,
)

foreach name, program : { 'library': test_library, 'gpu-kernel': test_kernel_operations }
  test(name, program,
    args: '--tap',
    protocol: 'tap',
    env: test_env + { 'GEGL_GPU_DEVICE': 'opencl' },
    depends: test_depends,
    suite: 'opencl',
    priority: long,
    timeout: 600,
  )
endforeach

test('own filter', find_program('python3'),
  args: [files('own_filter_test.py'), gegl_gpu_cli],
  protocol: 'tap',
  env: test_env + {
    'GEGL_GPU_DEVICE': 'opencl',
    'PYTHONDONTWRITEBYTECODE': '1',
    'PYTHONPATH': meson.project_source_root() / 'tests' / 'hosts',
  },
  depends: test_depends,
  suite: ['opencl', 'unsanitized'],
  timeout: 300,
)

# Built here too, so that the compiler's warnings and the linter see it.
executable('outline', '../../data/c-example/outline.c', dependencies: gegl_gpu_dep)

test('installed library', find_program('installed/test-installed'),
  args: [
    meson.project_source_root(),
    meson.project_build_root(),
    executable('check-outline', 'installed/check-outline.c', dependencies: support_dep),
  ],
  env: test_env + { 'GEGL_GPU_DEVICE': 'opencl' },
  depends: [gegl_gpu_library, gegl_gpu_module, gegl_gpu_cli, get_variable('gimp2_plug_in', [])],
  suite: ['opencl', 'unsanitized'],
  timeout: 300,
)

foreach name : ['signature', 'args']
  if cc.get_id() == 'clang'
    executable('fuzz-' + name, 'fuzz' / name + '.c', dialect_reader_sources, '../../core/util/error.c',
      name == 'signature' ? dialect_assembler_sources : [],
      c_args: fuzz_sanitizers,
      link_args: fuzz_sanitizers,
      include_directories: core_include,
      dependencies: [gegl_dep, math_dep],
      build_by_default: false,
    )
  else
    static_library('fuzz-' + name, 'fuzz' / name + '.c',
      include_directories: core_include,
      dependencies: gegl_dep,
    )
  endif
endforeach
