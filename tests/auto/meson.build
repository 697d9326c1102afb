foreach name : ['learnt', 'policy']
  test('auto ' + name, executable(name, name + '.c', dependencies: core_dep),
    args: '--tap',
    protocol: 'tap',
  )
endforeach
