/* What is no speck keeps its bits. */
#include "restoring.h"

typedef struct
{
  const char *name;
  const char *format;
  const char *filter;
} Row;

/* Decoding and encoding would round each of these. */
static const Row rows[] = {
  { "curve", "RGBA float", "gpu-despeckle threshold=0.3" },
  { "premultiplied", "R'aG'aB'aA u16", "gpu-despeckle threshold=0.3 radius=2" },
  { "ranked-as-stored", "Y u32", "gpu-despeckle threshold=0.3" },
};

static gboolean
is_speck (gsize index, int channels)
{
  return index / channels % 53 == 26 && index % channels == 0;
}

static void
test_others_keep_their_bits (gconstpointer data)
{
  const Row *row = data;
  const Babl *format = babl_format (row->format);
  g_autoptr (GgpuTestImage) noise
      = ggpu_test_image_new_seeded (format, GEGL_RECTANGLE (0, 0, 61, 47), GGPU_TEST_NOISE, 1);

  for (gsize i = 0; i < ggpu_test_image_size (noise); i++)
    noise->values[i] = is_speck (i, noise->channels)
                           ? 0.001
                           : (i % noise->channels == 3 ? 0.9 : 0.6) + 0.05 * noise->values[i];

  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (noise);
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_buffer (buffer, NULL, NULL);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, row->filter);

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    if (is_speck (i, input->channels))
      g_assert_cmpfloat_with_epsilon (output->values[i], 0.625, 0.07);
    else
      g_assert_cmpfloat (output->values[i], ==, input->values[i]);
}

/* 51 levels are 0.2 exactly, from whichever level they are counted. */
static void
test_threshold_itself_is_kept (void)
{
  g_autoptr (GgpuTestImage) input
      = ggpu_test_image_new (babl_format ("Y' u8"), GEGL_RECTANGLE (0, 0, 7, 3 * 204));

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    input->values[i] = (int)(i / 21 + (i % 21 == 8 ? 51 : i % 21 == 12 ? 52 : 0)) / 255.0;

  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, "gpu-despeckle threshold=0.2");

  for (gsize i = 12; i < ggpu_test_image_size (input); i += 21)
    input->values[i] = input->values[i + 1];
  ggpu_test_assert_images (output, input, 0);
}

void
add_despeckle_tests (void)
{
  ggpu_test_add_rows ("/despeckle/others-keep-their-bits", rows, test_others_keep_their_bits);
  g_test_add_func ("/despeckle/threshold-itself-is-kept", test_threshold_itself_is_kept);
}
