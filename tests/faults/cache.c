/* The disk cache of programs. Whatever happens to it costs a compile, and never a result. */
#include "job.h"
#include "scenario.h"

#include <glib/gstdio.h>
#include <linux/capability.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utime.h>

#define MIB (1 << 20)

static const JobSpec spec = { "gpu-min radius=2", "R'G'B'A u8", 70, 50 };

typedef enum
{
  EXPECT_NO_COMPILE,
  EXPECT_NO_BINARY, /* None may reach the driver, which could crash on it. */
  EXPECT_COMPILE,
  EXPECT_EITHER,
} Expectation;

static void
run_filter (gconstpointer data)
{
  Expectation expectation = GPOINTER_TO_INT (data);
  JobReport report = job_run_spec (&spec);
  LayerCounts counts = layer->get_counts ();

  g_assert_true (report.on_device);
  if (expectation == EXPECT_NO_COMPILE)
    g_assert_cmpint (report.compiles + counts.calls[CALL_CreateProgramWithSource], ==, 0);
  else if (expectation != EXPECT_EITHER)
    g_assert_cmpint (report.compiles, >, 0);
  if (expectation == EXPECT_NO_BINARY)
    g_assert_cmpint (counts.calls[CALL_CreateProgramWithBinary], ==, 0);
}

static void
filter_expecting (Expectation expectation, const char *traits)
{
  scenario_run (&(Scenario){ run_filter, GINT_TO_POINTER (expectation), .traits = traits });
}

static void
cache_fill (void)
{
  scenarios_load_driver ();
  scenarios_clear_cache ();
  filter_expecting (EXPECT_NO_BINARY, "renamed");
}

/* The paths of its files. */
static GPtrArray *
cache_list (void)
{
  g_autoptr (GDir) dir = g_dir_open (scenarios_cache_folder (), 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  g_assert_nonnull (dir);
  for (const char *name; (name = g_dir_read_name (dir));)
    g_ptr_array_add (paths, g_build_filename (scenarios_cache_folder (), name, NULL));
  return paths;
}

static GString *
file_read (const char *path)
{
  g_autofree char *contents = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &contents, &size, NULL));
  return g_string_new_len (contents, (gssize)size);
}

typedef enum
{
  DAMAGE_EMPTY,
  DAMAGE_TRUNCATE,
  DAMAGE_FLIP,
  DAMAGE_APPEND,
  DAMAGE_SWAP,
} Damage;

static void
test_damage (gconstpointer data)
{
  Damage damage = GPOINTER_TO_INT (data);

  cache_fill ();

  g_autoptr (GPtrArray) paths = cache_list ();
  g_autoptr (GString) first = file_read (paths->pdata[0]);

  g_assert_cmpuint (paths->len, >, 1);
  for (guint i = 0; i < paths->len; i++)
    {
      guint from = i + (damage == DAMAGE_SWAP);
      g_autoptr (GString) contents
          = from < paths->len ? file_read (paths->pdata[from]) : g_steal_pointer (&first);

      if (damage == DAMAGE_EMPTY || damage == DAMAGE_TRUNCATE)
        g_string_truncate (contents, damage == DAMAGE_EMPTY ? 0 : contents->len - 1);
      else if (damage == DAMAGE_FLIP)
        contents->str[contents->len / 2] ^= 1;
      else if (damage == DAMAGE_APPEND)
        g_string_append_c (contents, 0);
      g_assert_true (
          g_file_set_contents (paths->pdata[i], contents->str, (gssize)contents->len, NULL));
    }
  filter_expecting (EXPECT_NO_BINARY, "renamed");
  filter_expecting (EXPECT_NO_COMPILE, "renamed");
}

static void
test_driver_update (void)
{
  cache_fill ();
  filter_expecting (EXPECT_NO_BINARY, "renamed,updated");
  filter_expecting (EXPECT_NO_COMPILE, "renamed,updated");
}

static void
test_binary_refused (void)
{
  cache_fill ();
  filter_expecting (EXPECT_COMPILE, "renamed,forgetful");
}

/* Root may write anywhere, but not once it has given up that capability. */
static void
run_read_only (gconstpointer expectation)
{
  struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3 };
  struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = { 0 };
  g_autofree char *path = g_build_filename (scenarios_cache_folder (), "new", NULL);

  g_assert_no_errno ((int)syscall (SYS_capset, &header, none));
  g_assert_false (g_file_set_contents (path, "", 0, NULL));
  run_filter (expectation);
}

static void
test_read_only (void)
{
  cache_fill ();
  g_assert_no_errno (g_chmod (scenarios_cache_folder (), 0500));
  scenario_run (&(Scenario){ run_read_only, GINT_TO_POINTER (EXPECT_NO_COMPILE),
                             .traits = "renamed", .threads = 1 });
  for (int i = 0; i < 2; i++)
    scenario_run (&(Scenario){ run_read_only, GINT_TO_POINTER (EXPECT_NO_BINARY),
                               .traits = "renamed,updated", .threads = 1 });
  g_assert_no_errno (g_chmod (scenarios_cache_folder (), 0700));
}

static void
test_not_a_folder (void)
{
  scenarios_clear_cache ();
  g_assert_true (g_file_set_contents (scenarios_cache_folder (), "mine", -1, NULL));
  filter_expecting (EXPECT_NO_BINARY, "renamed");

  g_autoptr (GString) contents = file_read (scenarios_cache_folder ());

  g_assert_cmpstr (contents->str, ==, "mine");
  scenarios_clear_cache ();
}

static void
test_processes (void)
{
  const Scenario racer = { run_filter, GINT_TO_POINTER (EXPECT_EITHER), .traits = "renamed" };
  GPid pids[6];

  cache_fill ();

  g_autoptr (GPtrArray) alone = cache_list ();

  scenarios_clear_cache ();
  for (gsize i = 0; i < G_N_ELEMENTS (pids); i++)
    pids[i] = scenario_start (&racer);
  for (gsize i = 0; i < G_N_ELEMENTS (pids); i++)
    scenario_wait (pids[i]);

  g_autoptr (GPtrArray) together = cache_list ();

  g_assert_cmpuint (together->len, ==, alone->len);
  filter_expecting (EXPECT_NO_COMPILE, "renamed");
}

/* A sparse file. A larger `age` is older. */
static char *
cache_add_old_file (int age, off_t size)
{
  char *path = g_strdup_printf ("%s/%064d", scenarios_cache_folder (), age);
  time_t used = time (NULL) - 3600 - age;

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
  g_assert_no_errno (truncate (path, size));
  g_assert_no_errno (g_utime (path, &(struct utimbuf){ used, used }));
  return path;
}

static void
test_bounded (void)
{
  scenarios_clear_cache ();
  g_assert_no_errno (g_mkdir (scenarios_cache_folder (), 0700));

  g_autofree char *newest = cache_add_old_file (0, (off_t)10 * MIB);
  gint64 total = 0;

  for (int age = 1; age < 30; age++)
    g_free (cache_add_old_file (age, (off_t)10 * MIB));
  filter_expecting (EXPECT_NO_BINARY, "renamed");

  g_autoptr (GPtrArray) paths = cache_list ();

  for (guint i = 0; i < paths->len; i++)
    {
      GStatBuf status;

      g_assert_no_errno (g_stat (paths->pdata[i], &status));
      total += status.st_size;
    }
  g_assert_cmpint (total, <=, (gint64)128 * MIB);
  g_assert_true (g_file_test (newest, G_FILE_TEST_EXISTS));
  filter_expecting (EXPECT_NO_COMPILE, "renamed");
}

void
cache_tests_add (void)
{
  g_test_add_data_func ("/cache/empty-file", GINT_TO_POINTER (DAMAGE_EMPTY), test_damage);
  g_test_add_data_func ("/cache/truncated", GINT_TO_POINTER (DAMAGE_TRUNCATE), test_damage);
  g_test_add_data_func ("/cache/bit-flipped", GINT_TO_POINTER (DAMAGE_FLIP), test_damage);
  g_test_add_data_func ("/cache/appended", GINT_TO_POINTER (DAMAGE_APPEND), test_damage);
  g_test_add_data_func ("/cache/swapped", GINT_TO_POINTER (DAMAGE_SWAP), test_damage);
  g_test_add_func ("/cache/driver-update", test_driver_update);
  g_test_add_func ("/cache/binary-refused", test_binary_refused);
  g_test_add_func ("/cache/read-only", test_read_only);
  g_test_add_func ("/cache/not-a-folder", test_not_a_folder);
  g_test_add_func ("/cache/several-processes", test_processes);
  g_test_add_func ("/cache/bounded", test_bounded);
}
