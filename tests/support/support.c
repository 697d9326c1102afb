#include "support/support.h"

void
ggpu_test_init (int *argc, char ***argv)
{
  g_test_init (argc, argv, NULL);
  ggpu_test_log_init ();

  /* Some stock operations load only under this licence, and only if it is set first. */
  g_object_set (gegl_config (), "application-license", "GPL3", "swap", "RAM", NULL);
  gegl_init (NULL, NULL);
}

int
ggpu_test_main (void)
{
  int status = g_test_run ();

  gegl_exit ();
  return status;
}

gboolean
ggpu_test_is_small (void)
{
  return g_getenv ("GEGL_GPU_TEST_SMALL") != NULL;
}
