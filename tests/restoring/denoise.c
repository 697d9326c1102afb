/* How well the denoiser works, and what its grid of blocks must not show. */
#include "restoring.h"

#include <math.h>

static const GeglRectangle usual = { -7, 11, 45, 37 };

/* A sky, a sun, a fence, and a roof with fine tiles. */
static double
scene_value (int x, int y, int channel)
{
  static const double sun[] = { 0.85, 0.8, 0.4 };
  static const double roof[] = { 0.6, 0.3, 0.25 };

  if (y > 70 + x / 4)
    return x % 13 < 4 ? 0.75 : 0.25 + 0.1 * (channel == 1);
  if (y > 40 + ABS (x - 35) / 2 && x < 70)
    return roof[channel] * (1 + 0.25 * sin (1.3 * y + 0.4 * x));
  if (hypot (x - 95, y - 30) < 17)
    return sun[channel];
  return 0.3 + 0.15 * channel + 0.002 * y;
}

static GgpuTestImage *
scene_new (void)
{
  GgpuTestImage *image
      = ggpu_test_image_new (babl_format ("RGBA float"), GEGL_RECTANGLE (0, 0, 128, 112));

  for (int i = 0; i < (int)ggpu_test_image_size (image); i++)
    image->values[i] = i % 4 == 3 ? 1 : (float)scene_value (i / 4 % 128, i / 4 / 128, i % 4);
  return image;
}

static double
normal (GRand *rand)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (rand)));

  return radius * cos (2 * G_PI * g_rand_double (rand));
}

typedef struct
{
  const char *name;
  double deviation;
  int grain; /* So many pixels a side have the same noise. */
  const char *filter;
  double least_gain; /* In dB: 0.1 below what the filter reaches. */
} Quality;

/* clang-format off */
static const Quality qualities[] = {
  { "10", 10.0 / 255, 1, "gpu-denoise light=linear border=reflect noise=0.0392 chroma=1", 10.2 },
  { "25", 25.0 / 255, 1, "gpu-denoise light=linear border=reflect noise=0.098 chroma=1", 12.35 },
  { "coarse", 0.04, 2, "gpu-denoise light=linear noise=0.08", 4.95 },
};
/* clang-format on */

static void
image_add_noise (GgpuTestImage *image, const Quality *row)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int y = 0; y < image->extent.height; y += row->grain)
    for (int x = 0; x < image->extent.width; x += row->grain)
      for (int c = 0; c < 3; c++)
        {
          double noise = row->deviation * normal (rand);

          for (int i = 0; i < row->grain * row->grain; i++)
            ggpu_test_image_at (image, x + i % row->grain, y + i / row->grain)[c] += noise;
        }
}

static double
squared_error (const GgpuTestImage *a, const GgpuTestImage *b)
{
  double sum = 0;

  for (gsize i = 0; i < ggpu_test_image_size (a); i++)
    sum += pow (a->values[i] - b->values[i], 2);
  return sum;
}

static void
test_quality (gconstpointer data)
{
  const Quality *row = data;
  g_autoptr (GgpuTestImage) clean = scene_new ();
  g_autoptr (GgpuTestImage) noisy = scene_new ();

  image_add_noise (noisy, row);

  g_autoptr (GgpuTestImage) output = ggpu_test_filter (noisy, row->filter);
  double gain = 10 * log10 (squared_error (noisy, clean) / squared_error (output, clean));

  g_test_message ("gain: %.2f dB", gain);
  g_assert_cmpfloat (gain, >=, row->least_gain);
}

static const GgpuTestFilter extremes[] = {
  { "strongest", "gpu-denoise noise=0.5 chroma=5" },
  { "no-chroma", "gpu-denoise noise=0.15 chroma=0" },
  { "faint", "gpu-denoise noise=1e-11" },
};

/* With colours on both sides of the largest that counts. */
static void
test_extreme (gconstpointer data)
{
  const char *filter = ((const GgpuTestFilter *)data)->filter;
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES, 1);
  g_autofree char *stored = g_strconcat (filter, " light=linear", NULL);

  for (int x = 0; x < 2; x++)
    ggpu_test_image_at (input, x, 20)[3] = 1;
  ggpu_test_image_at (input, 0, 20)[1] = -0x1p127;
  assert_filtered (input, NULL, stored, REF_LEEWAY_NONE, ggpu_test_apply (input, stored));
  ggpu_test_image_at (input, 1, 20)[0] = 0x1p56;
  assert_filtered (input, NULL, stored, REF_LEEWAY_NONE, ggpu_test_apply (input, stored));
}

static void
test_no_noise_changes_no_bit (void)
{
  g_autoptr (GgpuTestImage) input = picture_new (&usual, GGPU_TEST_HOLES | GGPU_TEST_NAN, 2);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, "gpu-denoise noise=0");

  ggpu_test_assert_images (output, input, 0);
}

/* The next filter must see the result repeated, which is not the repeated picture's result. */
static void
test_wrapped_chain (void)
{
  const char *first = "gpu-denoise light=linear noise=0.3 border=wrap";
  const char *second = "gpu-min radius=2 border=wrap";
  const GeglRectangle corner = { 0, 0, 9, 3 };
  g_autofree char *both = g_strjoin (" ", first, second, NULL);
  g_autoptr (GgpuTestImage) input
      = picture_new (GEGL_RECTANGLE (0, 0, 301, 3), GGPU_TEST_OPAQUE, 3);
  g_autoptr (GgpuTestImage) middle = ggpu_test_filter (input, first);
  g_autoptr (GgpuTestImage) whole = ggpu_test_filter (middle, second);
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new (whole->format, &corner);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), both);

  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

  g_autoptr (GgpuTestImage) part = ggpu_test_render (node, &corner);

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_image_paste (expected, whole);
  ggpu_test_assert_images (part, expected, 0);
}

void
add_denoise_tests (void)
{
  ggpu_test_add_rows ("/denoise/quality", qualities, test_quality);
  ggpu_test_add_rows ("/denoise/extreme", extremes, test_extreme);
  g_test_add_func ("/denoise/no-noise", test_no_noise_changes_no_bit);
  g_test_add_func ("/denoise/wrapped-chain", test_wrapped_chain);
}
