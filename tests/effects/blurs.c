/* What a point of light becomes, and what highlights leave of the dark. */
#include "effects.h"

#include <math.h>

typedef struct
{
  const char *name;
  const char *filter;
  int lit[2]; /* Offsets from the light. */
  int dark[2];
} Star;

static const Star stars[] = {
  { "clockwise", "gpu-motionblur length=21 angle=45", { 7, 7 }, { 7, -7 } },
  { "length", "gpu-motionblur length=21", { -10, 0 }, { -11, 0 } },
  { "radius", "gpu-lensblur radius=10", { 6, 8 }, { 8, 8 } },
  { "corner", "gpu-lensblur radius=10 blades=3", { 9, 0 }, { -7, 0 } },
  { "turned-corner", "gpu-lensblur radius=10 blades=3 angle=90 highlights=1", { 0, 9 }, { 0, -7 } },
};

static void
test_star (gconstpointer data)
{
  const Star *star = data;
  g_autoptr (GgpuTestImage) sky
      = ggpu_test_image_new (babl_format ("Y float"), GEGL_RECTANGLE (-12, -12, 25, 25));

  *ggpu_test_image_at (sky, 0, 0) = 1;

  g_autoptr (GgpuTestImage) result = ggpu_test_filter (sky, star->filter);

  g_assert_cmpfloat (*ggpu_test_image_at (result, star->lit[0], star->lit[1]), >, 0.001);
  g_assert_cmpfloat (fabs (*ggpu_test_image_at (result, star->dark[0], star->dark[1])), <, 1e-6);
}

/* Half of the picture counts 1024 times. An FFT in floats would put its rounding, as much
 * magnified, into the other half. */
static void
test_dark_beside_light (gconstpointer filter)
{
  g_autoptr (GgpuTestImage) image = ggpu_test_image_new_seeded (
      babl_format ("Y float"), GEGL_RECTANGLE (0, 0, 150, 90), GGPU_TEST_NOISE, 1);

  for (gsize i = 0; i < ggpu_test_image_size (image); i++)
    image->values[i] = (float)(i % 150 < 75 ? 1 : image->values[i] / 1024);

  g_autoptr (GgpuTestImage) result = ggpu_test_filter (image, filter);

  ref_assert_filtered (image, filter, result);
}

static void
test_flat (gconstpointer data)
{
  const Star *star = data;
  g_autoptr (GgpuTestImage) flat = ggpu_test_image_new_seeded (
      babl_format ("R'G'B'A u8"), GEGL_RECTANGLE (0, 0, 31, 17), GGPU_TEST_FLAT, 4);
  g_autoptr (GgpuTestImage) result = ggpu_test_filter (flat, star->filter);

  ggpu_test_assert_images (result, flat, 0);
}

void
add_blur_tests (void)
{
  ggpu_test_add_rows ("/blurs/star", stars, test_star);
  ggpu_test_add_rows ("/blurs/flat", stars, test_flat);
  g_test_add_data_func ("/blurs/dark-beside-light/small", "gpu-lensblur radius=10 highlights=1",
                        test_dark_beside_light);
  g_test_add_data_func ("/blurs/dark-beside-light/large", "gpu-lensblur radius=25 highlights=1",
                        test_dark_beside_light);
}
