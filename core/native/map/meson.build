native_isa_sources += files('convert.c', 'extend.c', 'map.c', 'reduce.c')

formula_sources = []
foreach file : formula_files
  formula_sources += configure_file(input: 'formulas.c.in', output: file.underscorify() + '.c',
    configuration: { 'file': file },
  )
endforeach
native_isa_sources += formula_sources
