/* What the case table's pictures leave to chance: windows that skip every number of values, and
 * keys that tie or differ only in their last bits. On OpenCL it runs with little memory, so that
 * the ranks sort their tiles in several lots. */
#include "reference/reference.h"
#include "support/support.h"

#include <math.h>

static const char *const windows[] = {
  "radius=1",
  "radius=2",
  "radius=3",
  "radius=3 shape=disc percentile=90",
  "radius=7 radius-y=4 percentile=33",
  "radius=17 radius-y=11",
  "radius=9 radius-y=22 shape=diamond percentile=70",
  "shape=custom footprint='1 1 0 1; 0 1 1 1' anchor-x=0",
};

static void
assert_windows (const GgpuTestImage *input)
{
  for (gsize i = 0; i < G_N_ELEMENTS (windows); i++)
    {
      g_autofree char *filter = g_strconcat ("gpu-median ", windows[i], NULL);
      g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filter);

      ref_assert_filtered (input, filter, output);
    }
}

static GgpuTestImage *
picture_new (const char *format)
{
  return ggpu_test_image_new_seeded (ggpu_test_format (format), GEGL_RECTANGLE (0, 0, 190, 21),
                                     GGPU_TEST_NOISE, 1);
}

/* From none on the left to all on the right. Far to the right there is no NaN. */
static void
test_skips (gconstpointer format)
{
  g_autoptr (GgpuTestImage) input = picture_new (format);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  gboolean has_nan = ggpu_test_type_levels (input->format) == 0;

  for (int y = 0; y < input->extent.height; y++)
    for (int x = 0; x < input->extent.width; x++)
      {
        double *pixel = ggpu_test_image_at (input, x, y);

        if (g_rand_int_range (rand, 20, 130) > x)
          continue;
        if (has_nan && x < 150 && g_rand_boolean (rand))
          pixel[0] = NAN;
        else
          pixel[3] = 0;
      }
  assert_windows (input);
}

/* An integer's largest value has the key of a skipped one on the C path. */
static void
test_close_keys (gconstpointer format)
{
  g_autoptr (GgpuTestImage) input = picture_new (format);
  double levels = ggpu_test_type_levels (input->format);
  double least_step = levels > 0 ? 1 / levels : 0x1p-24;

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    if (i % 4 == 3)
      input->values[i] = input->values[i] > 0.2;
    else
      input->values[i]
          = ggpu_test_round (input->format, 1 - floor (3 * input->values[i]) * least_step);
  assert_windows (input);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_test_add_data_func ("/median/skips/u8", "R'G'B'A u8", test_skips);
  g_test_add_data_func ("/median/skips/float", "RGBA float", test_skips);
  g_test_add_data_func ("/median/close-keys/u8", "R'G'B'A u8", test_close_keys);
  g_test_add_data_func ("/median/close-keys/float", "RGBA float", test_close_keys);
  return ggpu_test_main ();
}
