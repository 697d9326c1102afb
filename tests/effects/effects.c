#include "effects.h"

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  add_blur_tests ();
  add_extend_tests ();
  add_outline_tests ();
  return ggpu_test_main ();
}
