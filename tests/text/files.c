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
  assert_file_refused (scratch_file ("junk.png", "\1\0\2\0", 4), "this kind of file can't be read");
}

static void
assert_file (const char *path, const char *kernel)
{
  GError *error = NULL;

  assert_kernel (ggpu_matrix_from_file (path, &error), &error, kernel, 1e-12);
}

#define FILE_OF(literal) scratch_file ("kernel", literal, sizeof (literal) - 1)

static void
test_netpbm (void)
{
  assert_file (FILE_OF ("P2\n3 2\n250\n  0  25  50 \n100 200 250 \n"), "0 0.1 0.2; 0.4 0.8 1");
  assert_file (FILE_OF ("P2\r\n# made by hand\r\n2 1 # size\r\n4000\r\n1000 3000"), "0.25 0.75");
  assert_file (FILE_OF ("P5 2 1 40\n\n "), "0.25 0.8");
  assert_file (FILE_OF ("P5\n1 2\n1024\n\1\0\4\0\n"), "0.25; 1");
  assert_file (FILE_OF ("P3\n2 1\n10\n0 10 0  4 4 4\n"), "0.7152 0.4");
  assert_file (FILE_OF ("P6\n1 1\n255\n\377\0\0"), "0.2126");
  assert_file (FILE_OF ("P1\n2 3\n0 1\n00\n1 0\n"), "1 0; 1 1; 0 1");
  assert_file (FILE_OF ("P4\n9 2\n\200\200\101\0"), "0 1 1 1 1 1 1 1 0; 1 0 1 1 1 1 1 0 1");
  assert_file (FILE_OF ("P2 kernel\n1 2"), "1 2");

  assert_file_refused (FILE_OF ("P5\n2 2\n255\nabc"), "exactly the 2x2 pixels");
  assert_file_refused (FILE_OF ("P5\r\n2 1\r\n255\r\na "), "exactly the 2x1 pixels");
  assert_file_refused (FILE_OF ("P2\n2 1\n255\n1 2 3"), "exactly the 2x1 pixels");
  assert_file_refused (FILE_OF ("P2\n2 1\n255\n1 -2"), "exactly the 2x1 pixels");
  assert_file_refused (FILE_OF ("P2\n2 1\n9\n1 10"), "above the header's largest value, 9");
  assert_file_refused (FILE_OF ("P2\n2 1\n0\n0 0"), "header is damaged");
  assert_file_refused (FILE_OF ("P5\n2000 1\n255\n"), "a side can be at most");
}

static void
test_radiance (void)
{
  assert_file (FILE_OF ("#?RADIANCE\nEXPOSURE=0\n\n-Y 2 +X 1\n\200\200\200\201\0\200\0\200"),
               "1; 0.3576");
  assert_file (FILE_OF ("#?RGBE\n\n+Y 2 +X 1\n\200\200\200\201\200\200\200\0"), "0; 1");
  assert_file (FILE_OF ("#?RGBE\n\n-Y 1 -X 8\n\2\2\0\10\210\200\210\200\210\200\206\200\2\201\202"),
               "2 1 0.5 0.5 0.5 0.5 0.5 0.5");

  assert_file_refused (FILE_OF ("#?RGBE\n\n-Y 1 +X 2\n1234567"), "exactly the 2x1 pixels");
  assert_file_refused (FILE_OF ("#?RGBE\n\n-Y 1 +X 8\n\2\2\0\10\210\200"), "exactly the 8x1");
  assert_file_refused (FILE_OF ("#?RGBE\n\n-Y 1 +X 8\n\2\2\0\10\211\200"), "exactly the 8x1");
  assert_file_refused (FILE_OF ("#?RGBE\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n1234"), "this kind");
}

/* `cards` has a semicolon between two. */
static const char *
fits_save (const char *cards, const char *data, gsize length)
{
  g_auto (GStrv) lines = g_strsplit (cards, ";", -1);
  g_autoptr (GString) file = g_string_new (NULL);

  for (char **line = lines; *line; line++)
    {
      g_string_append_printf (file, "%-80s", *line);
      while (g_str_equal (*line, "END") && file->len % 2880 != 0)
        g_string_append_c (file, ' ');
    }
  g_string_append_len (file, data, (gssize)length);
  return scratch_file ("fits", file->str, (gssize)file->len);
}

#define FITS_OF(cards, literal) \
  fits_save ("SIMPLE  = T;" cards ";END", literal, sizeof (literal) - 1)
#define ROW_OF_TWO "NAXIS   = 1;NAXIS1  = 2"

static void
test_fits (void)
{
  assert_file (FITS_OF ("BITPIX  = 8;NAXIS   = 2;NAXIS1  = 3 / wide;NAXIS2  = 2", "\1\2\3\4\5\377"),
               "4 5 255; 1 2 3");
  assert_file (FITS_OF ("BITPIX  = 16;" ROW_OF_TWO ";BZERO   = 32768", "\200\0\0\1"), "0 32769");
  assert_file (FITS_OF ("BITPIX  = 32;" ROW_OF_TWO ";BSCALE  = 2.5D-1;BZERO   = 1.",
                        "\377\377\377\376\0\0\0\10"),
               "0.5 3");
  assert_file (FITS_OF ("BITPIX  = 64;NAXIS   = 1;NAXIS1  = 1", "\0\0\0\1\0\0\0\0"), "4294967296");
  assert_file (FITS_OF ("BITPIX  = -32;" ROW_OF_TWO, "\77\200\0\0\300\0\0\0"), "1 -2");
  assert_file (FITS_OF ("BITPIX  = -64;NAXIS   = 1;NAXIS1  = 1", "\77\340\0\0\0\0\0\0"), "0.5");
  assert_file (FITS_OF ("BITPIX  = 8;NAXIS   = 3;NAXIS1  = 1;NAXIS2  = 2;NAXIS3  = 1", "\1\2"),
               "2; 1");
  assert_file (
      FITS_OF ("BITPIX  = 8;NAXIS   = 0;END;XTENSION= 'IMAGE   ';BITPIX  = 8;" ROW_OF_TWO, "\1\2"),
      "1 2");

  assert_file_refused (FITS_OF ("BITPIX  = 8;NAXIS   = 0;END;XTENSION= 'BINTABLE'", ""), "a table");
  assert_file_refused (
      FITS_OF ("BITPIX  = 8;NAXIS   = 3;NAXIS1  = 2;NAXIS2  = 2;NAXIS3  = 2", "12345678"),
      "more than two axes");
  assert_file_refused (FITS_OF ("BITPIX  = 16;" ROW_OF_TWO, "123"), "ends before");
  assert_file_refused (FITS_OF ("BITPIX  = 8;" ROW_OF_TWO ";BLANK   = 2", "\1\2"),
                       "column 2 is not a finite");
  assert_file_refused (FITS_OF ("BITPIX  = 12;" ROW_OF_TWO, "123"), "header is damaged");
}

/* GLib reads the home folder's name once, so this runs in a process of its own. */
static void
test_home (void)
{
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, 0);
      g_test_trap_assert_passed ();
      return;
    }

  const char *path = scratch_file ("psf.txt", "1 2", -1);
  g_autofree char *folder = g_path_get_dirname (path);

  g_setenv ("HOME", folder, TRUE);

  g_autofree char *stamp = ggpu_file_stamp (path);
  g_autofree char *short_stamp = ggpu_file_stamp ("~/psf.txt");

  assert_file ("~/psf.txt", "1 2");
  g_assert_cmpstr (short_stamp, ==, stamp);
}

static void
test_too_long (void)
{
  g_autofree char *blanks = g_strnfill (8192, ' ');
  const char *path = scratch_file ("long", blanks, -1);

  g_assert_cmpint (truncate (path, (64 << 20) + 1), ==, 0);
  assert_file_refused (path, "longer than 64 MiB");

  /* NumPy too reads only the first of the arrays that were saved to one file. */
  path = FILE_OF ("\x93NUMPY\1\0\x37\0{'descr': '|u1', 'fortran_order': False, 'shape': (2,)}\1\2");
  g_assert_cmpint (truncate (path, 65 << 20), ==, 0);
  assert_file (path, "1 2");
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
  g_test_add_func ("/file/netpbm", test_netpbm);
  g_test_add_func ("/file/radiance", test_radiance);
  g_test_add_func ("/file/fits", test_fits);
  g_test_add_func ("/file/home", test_home);
  g_test_add_func ("/file/too-long", test_too_long);
  g_test_add_func ("/file/stamp", test_stamp);
}
