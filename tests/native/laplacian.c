/* The method "moments", on pictures larger than its windows. The whole reference would take minutes
 * there, so these tests use its taps alone. */
#include "reference/taps.h"
#include "reference/tone.h"
#include "support/support.h"

#include <math.h>

typedef struct
{
  const char *name;
  const char *settings;
} Kernel;

typedef struct
{
  const char *name;
  const char *settings;
  const char *format;
  GeglRectangle extent;
  GgpuTestContent content;
} Scene;

/* clang-format off */
static const Kernel kernels[] = {
  { "least", "sigma=40" },
  { "sigma-50", "sigma=50.3 ksize=3" },
  { "sigma-77", "sigma=77 ksize=5" },
  { "sigma-100", "sigma=100" },
  { "sigma-141", "sigma=141 ksize=7" },
};

static const Scene scenes[] = {
  { "blocks", "sigma=45 border=reflect", "R'G'B'A u8", { -37, 5, 571, 303 }, GGPU_TEST_SLOPES | GGPU_TEST_HOLES },
  { "alpha-only", "sigma=50 alpha=only", "R'G'B'A u16", { 0, -131, 97, 271 }, GGPU_TEST_HOLES },
  { "five-channels", "sigma=40 alpha=separate", "CMYKA u8", { 70001, -90003, 150, 70 }, GGPU_TEST_SLOPES },
  { "strips", "sigma=40 border=wrap", "Y' u8", { -5, -1, 8301, 2 }, GGPU_TEST_SLOPES },
  { "tall-strips", "sigma=40 border=reflect-101", "Y' float", { 3, -77, 2, 8301 }, GGPU_TEST_SLOPES },
  { "signs", "sigma=100", "RGB float", { 0, 0, 70, 67 }, GGPU_TEST_SLOPES | GGPU_TEST_WIDE },
  { "sigma-250", "sigma=250 border=constant", "Y' u8", { 0, 0, 1011, 9 }, GGPU_TEST_SLOPES },
};
/* clang-format on */

static char *
filter_new (const char *settings)
{
  return g_strconcat ("gpu-laplacian light=stored precision=float ", settings, NULL);
}

static RefTaps *
taps_new (const char *filter)
{
  g_auto (GStrv) settings = g_strsplit (filter, " ", -1);

  return ref_taps_laplacian ((RefSettings)settings);
}

/* In `parts` by `parts` requests. */
static GgpuTestImage *
picture_filter (const GgpuTestImage *input, const char *filter, int parts)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter);

  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

  GgpuTestImage *output = ggpu_test_render_in_pieces (node, input->extent.width / parts + 1,
                                                      input->extent.height / parts + 1);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  g_assert_cmpstr (((GgpuTestRequest *)requests->pdata[0])->algorithm, ==, "moments");
  return output;
}

/* Zeros, with `value` at the origin. The output has `margin` more before the windows that hold
 * that, which moves it among the segments. */
static GgpuTestImage *
spot_filter (const char *filter, const RefTaps *taps, int margin, double value)
{
  const int reach = -ref_tap (taps, 0)->dy;
  const int side = 2 * reach + margin + 34;
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new (
      ggpu_test_format ("Y float"), GEGL_RECTANGLE (-reach - margin, -reach - margin, side, side));

  *ggpu_test_image_at (input, 0, 0) = value;
  return picture_filter (input, filter, 1);
}

/* The worst picture has the signs of the weights' errors, and is off by the sum of their sizes. */
static void
test_weights (gconstpointer data)
{
  g_autofree char *filter = filter_new (((const Kernel *)data)->settings);
  g_autoptr (RefTaps) taps = taps_new (filter);
  const double spike = 0x1p60;

  for (int margin = 1; margin < 33; margin += g_test_slow () ? 1 : 7)
    {
      g_autoptr (GgpuTestImage) output = spot_filter (filter, taps, margin, spike);
      double error = 0;

      for (const RefTap *tap = ref_tap (taps, 0); tap < ref_tap (taps, taps->len); tap++)
        {
          double *value = ggpu_test_image_at (output, -tap->dx, -tap->dy);

          error += fabs (*value / spike - tap->weight);
          *value = 0;
        }
      g_test_message ("Margin %d: %g", margin, error / ref_taps_sum_magnitudes (taps));
      g_assert_cmpfloat (error, <=, REF_ACCURACY * ref_taps_sum_magnitudes (taps));
      ggpu_test_assert_zeros (output);
    }
}

static void
test_nonfinite (gconstpointer data)
{
  g_autofree char *filter = filter_new (((const Kernel *)data)->settings);
  g_autoptr (RefTaps) taps = taps_new (filter);

  for (int margin = 1; margin < 33; margin += 17)
    {
      g_autoptr (GgpuTestImage) output
          = spot_filter (filter, taps, margin, margin == 1 ? NAN : -INFINITY);

      for (const RefTap *tap = ref_tap (taps, 0); tap < ref_tap (taps, taps->len); tap++)
        {
          double *value = ggpu_test_image_at (output, -tap->dx, -tap->dy);

          g_assert_true (isnan (*value));
          *value = 0;
        }
      ggpu_test_assert_zeros (output);
    }
}

/* A mean of the largest floats could round to infinity, which a weight of 0 would carry further. */
static void
test_no_data (void)
{
  for (int sigma = 40; sigma < 60; sigma += 3)
    {
      const int reach = 4 * sigma + 1;
      g_autofree char *settings = g_strdup_printf ("sigma=%d", sigma);
      g_autofree char *filter = filter_new (settings);
      g_autoptr (GgpuTestImage) input
          = ggpu_test_image_new (ggpu_test_format ("Y float"), GEGL_RECTANGLE (0, 0, 350, 350));

      for (int i = 0; i < 60 * 60; i++)
        *ggpu_test_image_at (input, i % 60, i / 60) = -G_MAXFLOAT;

      g_autoptr (GgpuTestImage) output = picture_filter (input, filter, 1);

      for (int y = 0; y < 60 + reach; y++)
        for (int x = 0; x < 60 + reach; x++)
          {
            g_assert_true (isfinite (*ggpu_test_image_at (output, x, y)));
            *ggpu_test_image_at (output, x, y) = 0;
          }
      ggpu_test_assert_zeros (output);
    }
}

/* A pixel counts from the picture's corner. The constant border is transparent black. */
static void
assert_value (const GgpuTestImage *input, const GgpuTestImage *output, const RefTaps *taps,
              const char *border, const int *pixel, int channel)
{
  const GeglRectangle *extent = &input->extent;
  const int reach = -ref_tap (taps, 0)->dy;
  const double actual
      = ggpu_test_image_at (output, extent->x + pixel[0], extent->y + pixel[1])[channel];
  g_autofree int *columns = g_new (int, 2 * reach + 1);
  g_autofree int *rows = g_new (int, 2 * reach + 1);
  double sum = 0;
  double weight = 0;
  double largest = 0;

  for (int i = -reach; i <= reach; i++)
    {
      columns[reach + i] = ref_border_map (border, pixel[0] + i, extent->width);
      rows[reach + i] = ref_border_map (border, pixel[1] + i, extent->height);
    }
  for (const RefTap *tap = ref_tap (taps, 0); tap < ref_tap (taps, taps->len); tap++)
    {
      int x = columns[reach + tap->dx];
      int y = rows[reach + tap->dy];
      double value
          = MIN (x, y) < 0 ? 0 : ggpu_test_image_at (input, extent->x + x, extent->y + y)[channel];

      sum += tap->weight * value;
      weight += fabs (tap->weight);
      largest = MAX (largest, fabs (value));
    }
  if (isfinite (sum))
    g_assert_cmpfloat (fabs (actual - sum), <=, REF_ACCURACY * weight * largest);
  else
    g_assert_true (isnan (actual));
}

/* Judges pixels in scattered rows and columns, the first and the last among them. */
static void
assert_picture (const GgpuTestImage *input, const char *filter, int first_channel, int end_channel)
{
  const int n_samples = 100;
  g_auto (GStrv) settings = g_strsplit (filter, " ", -1);
  g_autoptr (RefTaps) taps = taps_new (filter);

  for (int parts = 1; parts <= 2; parts++)
    {
      g_autoptr (GgpuTestImage) output = picture_filter (input, filter, parts);

      for (int i = 0; i < n_samples; i++)
        assert_value (
            input, output, taps, ref_text ((RefSettings)settings, "border", "clamp"),
            (int[]){ i * (input->extent.width - 1) / (n_samples - 1),
                     (i * 37 + parts) % n_samples * (input->extent.height - 1) / (n_samples - 1) },
            first_channel + i % (end_channel - first_channel));
      for (gsize i = 0; i < ggpu_test_image_size (input); i++)
        if ((int)(i % input->channels) < first_channel || (int)(i % input->channels) >= end_channel)
          g_assert_cmpfloat (fabs (output->values[i] - input->values[i]), <, 1e-7);
    }
}

static void
test_scene (gconstpointer data)
{
  const Scene *scene = data;
  g_autofree char *filter = filter_new (scene->settings);
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (ggpu_test_format (scene->format),
                                                                &scene->extent, scene->content, 1);
  const gboolean keeps_alpha = babl_format_has_alpha (input->format) && !strstr (filter, "alpha=");

  assert_picture (input, filter, strstr (filter, "alpha=only") ? input->channels - 1 : 0,
                  input->channels - keeps_alpha);
}

/* NaN and infinities in one channel each, some in a segment together and one in the row that the
 * border repeats, and the largest float. */
static void
test_scattered_nonfinite (void)
{
  g_autofree char *filter = filter_new ("sigma=40");
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      ggpu_test_format ("RGBA float"), GEGL_RECTANGLE (0, 0, 701, 433), GGPU_TEST_SLOPES, 1);

  ggpu_test_image_at (input, 600, 0)[0] = NAN;
  ggpu_test_image_at (input, 200, 200)[1] = NAN;
  ggpu_test_image_at (input, 200, 207)[1] = INFINITY;
  ggpu_test_image_at (input, 690, 432)[2] = -INFINITY;
  ggpu_test_image_at (input, 150, 280)[2] = -G_MAXFLOAT;
  assert_picture (input, filter, 0, 3);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_object_set (gegl_config (), "threads", 5, NULL);
  ggpu_test_add_rows ("/laplacian/weights", kernels, test_weights);
  ggpu_test_add_rows ("/laplacian/non-finite", kernels, test_nonfinite);
  ggpu_test_add_rows ("/laplacian/scenes", scenes, test_scene);
  g_test_add_func ("/laplacian/scattered-non-finite", test_scattered_nonfinite);
  g_test_add_func ("/laplacian/no-data", test_no_data);
  return ggpu_test_main ();
}
