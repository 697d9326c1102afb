#include "scenario.h"

int
main (int argc, char **argv)
{
  scenarios_init (&argc, &argv);
  absence_tests_add ();
  device_tests_add ();
  start_tests_add ();
  choice_tests_add ();
  sweep_tests_add ();
  kernel_sweep_tests_add ();
  library_sweep_tests_add ();
  memory_tests_add ();
  cache_tests_add ();
  stress_tests_add ();
  return ggpu_test_main ();
}
