foreach name : ['curves', 'laplacian', 'methods', 'tiles']
  program = executable(name, name + '.c', dependencies: reference_dep)
  foreach simd : ['best', 'baseline']
    test('@0@ on native @1@'.format(name, simd), program,
      args: '--tap',
      protocol: 'tap',
      env: test_env + { 'GEGL_GPU_DEVICE': 'native', 'GEGL_GPU_SIMD': simd },
      depends: test_depends,
      suite: name == 'laplacian' and simd == 'baseline' ? ['native', 'unsanitized'] : 'native',
      timeout: 300,
    )
  endforeach

  # The sanitizers would take half a minute.
  if name == 'tiles'
    test('large pictures on native', program,
      args: ['--tap', '-m', 'slow', '-p', '/tiles/large'],
      protocol: 'tap',
      env: test_env + { 'GEGL_GPU_DEVICE': 'native' },
      depends: test_depends,
      suite: ['native', 'unsanitized'],
      timeout: 300,
    )
  endif
endforeach
