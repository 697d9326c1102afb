/* Unloading, and exit(). */
#include "windows-tests.h"

#include <gmodule.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static void
test_library_stays (void)
{
  static const char name[] = "libgegl-gpu-0.dll";

  g_assert_null (GetModuleHandleA (name));
  g_assert_true (FreeLibrary (LoadLibraryA (name)));
  g_assert_nonnull (GetModuleHandleA (name));
}

static void
guard_call (const char *name)
{
  void (*function) (void);

  g_assert_true (g_module_symbol (g_module_open ("libguarded.dll", 0), name, (void **)&function));
  function ();
}

static gpointer
work_slowly (gpointer unused)
{
  g_usleep (G_USEC_PER_SEC / 2);
  puts ("finished");
  fflush (stdout);
  guard_call ("ggpu_exit_guard_release");
  return NULL;
}

/* The guard is in a DLL, as it is in the module. */
static void
test_exit_waits (void)
{
  if (g_test_subprocess ())
    {
      guard_call ("ggpu_exit_guard_hold");
      g_thread_new (NULL, work_slowly, NULL);
      exit (EXIT_SUCCESS);
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_passed ();
  g_test_trap_assert_stdout ("*finished*");
}

void
add_lifetime_tests (void)
{
  g_test_add_func ("/lifetime/library-stays", test_library_stays);
  g_test_add_func ("/lifetime/exit-waits", test_exit_waits);
}
