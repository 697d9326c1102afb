# GTest leaks the names of the folders that it gives each test.
foreach name, suite : { 'exit-guard': [], 'learnt': 'unsanitized', 'policy': [] }
  test('auto ' + name, executable(name, name + '.c', dependencies: core_dep),
    args: '--tap',
    protocol: 'tap',
    suite: suite,
  )
endforeach
