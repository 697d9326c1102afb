/* The wait at exit, for work in the background. */
#include "run/exit-guard.h"

#include <stdlib.h>

static int has_ended;

static void
driver_destruct (void)
{
  g_assert_true (g_atomic_int_get (&has_ended));
}

/* A driver may register a destructor at any time, and it then runs before the older ones. */
static gpointer
driver_work (gpointer unused)
{
  while (!ggpu_exit_guard_is_waiting ())
    g_usleep (1000);
  ggpu_exit_guard_hold ();
  g_assert_cmpint (atexit (driver_destruct), ==, 0);
  ggpu_exit_guard_release ();
  g_usleep (G_USEC_PER_SEC / 2);
  g_atomic_int_set (&has_ended, TRUE);
  return NULL;
}

static void
test_hold_during_wait (void)
{
  if (g_test_subprocess ())
    {
      g_assert_true (ggpu_exit_guard_spawn ("driver", driver_work, NULL));
      return;
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_passed ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/exit-guard/hold-during-wait", test_hold_during_wait);
  return g_test_run ();
}
