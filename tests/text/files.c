#include "matrix-io/stamp.h"
#include "reader-tests.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

static void
assert_file_refused (const char *path, const char *cause)
{
  GError *error = NULL;
  GgpuMatrix *matrix = ggpu_matrix_from_file (path, &error);

  g_assert_true (error && g_str_has_prefix (error->message, path));
  assert_refusal (matrix, &error, cause);
}

static void
test_not_a_file (void)
{
  const char *folder = scratch_file ("folder", NULL, 0);
  const char *pipe = scratch_file ("pipe", NULL, 0);

  g_assert_cmpint (g_mkdir (folder, 0700), ==, 0);
  g_assert_cmpint (mkfifo (pipe, 0600), ==, 0);
  assert_file_refused (folder, "a folder");
  assert_file_refused (pipe, "a pipe");
  assert_file_refused (scratch_file ("missing", NULL, 0), "No such file");
}

static void
test_not_a_kernel (void)
{
  assert_file_refused (scratch_file ("empty", "", 0), "no values");
  assert_file_refused (scratch_file ("typo", "1\n2x", -1), "line 2: \"2x\"");
  assert_file_refused (scratch_file ("psf.fits", "SIMPLE  = T", -1), "FITS");
  assert_file_refused (scratch_file ("arrays.npz", "PK\3\4\0\0", 6), "zip file");
  assert_file_refused (scratch_file ("junk.png", "\1\0\2\0", 4),
                       "not text, a .npy file or an image");
}

static void
test_too_long (void)
{
  g_autofree char *blanks = g_strnfill (8192, ' ');
  const char *path = scratch_file ("long", blanks, -1);

  g_assert_cmpint (truncate (path, (64 << 20) + 1), ==, 0);
  assert_file_refused (path, "longer than 64 MiB");
}

static void
assert_stamp_changed (const char *path, char **stamp)
{
  g_autofree char *old = *stamp;
  g_autofree char *again = ggpu_file_stamp (path);

  *stamp = ggpu_file_stamp (path);
  g_assert_cmpstr (*stamp, !=, old);
  g_assert_cmpstr (*stamp, ==, again);
}

static void
test_stamp (void)
{
  const char *path = scratch_file ("kernel", NULL, 0);
  g_autofree char *stamp = ggpu_file_stamp (path);
  struct stat before;

  scratch_file ("kernel", "1 2", -1);
  assert_stamp_changed (path, &stamp);

  /* As `cp -p` would: in place, with the same size and modification time. File times tick in
   * steps of up to 10 ms. */
  g_assert_cmpint (stat (path, &before), ==, 0);
  g_usleep (30000);
  scratch_file ("kernel", "2 1", -1);
  g_assert_cmpint (
      utimensat (AT_FDCWD, path, (struct timespec[]){ before.st_atim, before.st_mtim }, 0), ==, 0);
  assert_stamp_changed (path, &stamp);

  g_assert_cmpint (g_remove (path), ==, 0);
  assert_stamp_changed (path, &stamp);
}

void
add_file_tests (void)
{
  g_test_add_func ("/file/not-a-file", test_not_a_file);
  g_test_add_func ("/file/not-a-kernel", test_not_a_kernel);
  g_test_add_func ("/file/too-long", test_too_long);
  g_test_add_func ("/file/stamp", test_stamp);
}
