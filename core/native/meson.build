native_sources = files('job.c', 'layout.c', 'native.c', 'scratch.c', 'spent.c')

# These are compiled once for each instruction set: see isa.h.
native_isa_sources = files('methods.c')

subdir('rows')
subdir('map')
subdir('box')
subdir('linear')
subdir('rank')
subdir('bilateral')
subdir('fft')
subdir('denoise')

native_args = cc.get_supported_arguments('-ffp-contract=fast', '-fno-math-errno',
  '-fno-trapping-math')
avx2_args = ['-mavx2', '-mfma', '-mf16c']
native_parts = {
  'baseline': [native_sources + native_isa_sources, []],
  'double': [formula_sources, ['-DGGPU_FORMULA_DOUBLE']],
}

if host_machine.cpu_family() == 'x86_64' and cc.has_multi_arguments(avx2_args)
  native_args += '-DGGPU_HAVE_AVX2'
  native_parts += {'avx2': [native_isa_sources, avx2_args + '-DGGPU_ISA_AVX2']}
endif

foreach name, part : native_parts
  core_parts += static_library('gegl-gpu-native-' + name, part[0],
    c_args: native_args + part[1],
    include_directories: core_include,
    dependencies: core_deps,
    override_options: get_option('optimization') == '2' ? ['optimization=3'] : [],
    gnu_symbol_visibility: 'hidden',
    pic: true,
  )
endforeach
