sessions_common = files('common.c')

foreach name : ['editing', 'requests']
  pixel_tests += {
    'name': name,
    'program': executable(name, name + '.c', sessions_common, dependencies: reference_dep),
    'opencl': name == 'editing' ? 'unsanitized' : [],
  }
endforeach

test('enlarger',
  executable('enlarger', 'enlarger.c', '../../operations/gegl/enlarger.c', '../../operations/gegl/results.c',
             include_directories: operations_include, dependencies: [core_dep, support_dep]),
  args: '--tap',
  protocol: 'tap',
  env: test_env,
)

# A sanitizer keeps freed memory, and needs all the address space.
if host_machine.system() == 'linux'
  test('host memory', executable('memory', 'memory.c', sessions_common, dependencies: reference_dep),
    args: '--tap',
    protocol: 'tap',
    env: test_env + { 'GEGL_GPU_DEVICE': 'native' },
    depends: test_depends,
    suite: ['native', 'unsanitized'],
    timeout: 300,
  )
endif
