/* What only Windows can get wrong. PATH must have gegl.exe, the C library and libguarded.dll.
 * The tests write into the current folder, which windows/under-wine.sh prepares. */
#include "windows-tests.h"

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  add_gegl_program_tests ();
  add_lifetime_tests ();
  add_path_tests ();
  return ggpu_test_main ();
}
