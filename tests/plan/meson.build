test('plans', executable('plans', 'graphs.c', 'regions.c', 'schedules.c', dependencies: core_dep),
  args: '--tap',
  protocol: 'tap',
)

test('multipole weights', executable('multipole', 'multipole.c', dependencies: core_dep),
  args: '--tap',
  protocol: 'tap',
)
