/* Small inputs on which filter libraries are known to go wrong, with their answers written out. */
#include "reference/reference.h"
#include "support/support.h"

#include <stdlib.h>
#include <sys/resource.h>

typedef struct
{
  const char *name;
  const char *format;
  const char *input;
  const char *filter;
  const char *expected;
  double tolerance;
} Known;

/* clang-format off */
static const Known knowns[] = {
  { "nan-stays-in-its-window", "Y float", "1 1 nan 1 1 1 1", "gpu-boxblur radius=1",
    "1 nan nan nan 1 1 1", 1e-5 },
  { "nan-stays-in-its-column", "Y float", "1; 1; nan; 1; 1; 1; 1", "gpu-boxblur radius=1",
    "1; nan; nan; nan; 1; 1; 1", 1e-5 },
  { "infinity-stays-in-its-window", "Y float", "1 1 inf 1 1 1 1", "gpu-boxblur radius=1",
    "1 inf inf inf 1 1 1", 1e-5 },
  { "nan-under-a-zero-weight", "Y float", "1 1 nan 1 1", "gpu-filter2d kernel='1 0 1' light=stored",
    "2 nan 2 nan 2", 2e-5 },
  { "nan-on-the-left", "Y float", "1 nan 3", "gpu-min radius=1", "1 1 3", 0 },
  { "nan-on-the-right", "Y float", "3 nan 1", "gpu-min radius=1", "3 1 1", 0 },
  { "nothing-but-nan", "Y float", "nan nan nan 2", "gpu-max radius=1", "nan nan 2 2", 0 },
  { "nan-in-a-median", "Y float", "1 nan 3 2", "gpu-median radius=1", "1 3 3 2", 0 },
  { "mirror-on-a-short-axis", "Y float", "1 2 3",
    "gpu-filter2d kernel='9x1: 1 1 1 1 1 1 1 1 1' border=reflect-101 light=stored", "17 18 19", 27e-5 },
  { "mirror-on-one-pixel", "Y float", "5",
    "gpu-filter2d kernel='1 1 1' border=reflect-101 light=stored", "15", 15e-5 },
  { "delta-is-kept", "Y float", "0.25 0.25 0.25",
    "gpu-filter2d kernel='1 -2 1' delta=0.5 light=stored", "0.5 0.5 0.5", 1.5e-5 },
  { "even-opening-does-not-shift", "Y float", "0 0 9 9 0 0",
    "gpu-morphology shape=custom footprint='1 1'", "0 0 9 9 0 0", 0 },
  { "even-closing-does-not-shift", "Y float", "9 9 0 0 9 9",
    "gpu-morphology mode=close shape=custom footprint='1 1'", "9 9 0 0 9 9", 0 },
  { "no-hidden-gamma", "Y' u16", "0 0 60000 60000", "gpu-boxblur radius=1 light=stored",
    "0 20000 40000 60000", 0 },
  { "bright-top-hat", "Y' u16", "65000 65000 65003 65000 65000",
    "gpu-morphology mode=top-hat radius=1 light=stored", "0 0 3 0 0", 0 },
  { "correlation", "Y float", "0 0 1 0 0", "gpu-filter2d kernel='1 2 3' light=stored",
    "0 3 2 1 0", 6e-5 },
  { "convolution", "Y float", "0 0 1 0 0", "gpu-filter2d kernel='1 2 3' flip=true light=stored",
    "0 1 2 3 0", 6e-5 },
  { "laplacian-sign", "Y float", "0 1 0", "gpu-laplacian light=stored", "1 -2 1", 8e-5 },
  { "negative-border", "Y u8", "100 100 100",
    "gpu-boxblur radius=1 radius-y=0 border=value border-value=-0.2", "50 100 50", 0 },
  { "border-above-white", "Y u8", "0 0 0",
    "gpu-boxblur radius=1 radius-y=0 border=value border-value=2", "170 0 170", 0 },
  { "border-between-levels", "Y u8", "0 0 0",
    "gpu-max radius=1 radius-y=0 border=value border-value=0.5 precision=float", "0.5 0 0.5", 0 },
  { "border-value-is-opaque", "YA float", "0 0  0 0  0 0",
    "gpu-max radius=1 radius-y=0 border=value border-value=7", "7 1  0 0  7 1", 0 },
  { "even-median-takes-the-upper", "Y float", "1 5 2 4",
    "gpu-median shape=custom footprint='1 1'", "1 5 5 4", 0 },
  { "median-footprint-is-not-mirrored", "Y float", "1 2 3 4 5 6",
    "gpu-median shape=custom footprint='1 0 1 1' anchor-x=0", "3 4 5 6 6 6", 0 },
  { "minimum-darkens-ink", "CMYK u8", "0 0 0 0  10 20 30 40", "gpu-min radius=1",
    "10 20 30 40  10 20 30 40", 0 },
  { "minimum-darkens-inverted-ink", "cmyk u8", "255 255 255 255  10 20 30 40", "gpu-min radius=1",
    "10 20 30 40  10 20 30 40", 0 },
};
/* clang-format on */

static const GgpuTestFilter blurs[] = {
  { "box-3x3", "gpu-boxblur radius=1" },
  { "box-15x15", "gpu-boxblur radius=7" },
  { "box-141x141", "gpu-boxblur radius=70" },
  { "gaussian", "gpu-gaussian sigma=3" },
  { "filter2d", "gpu-filter2d kernel='1 2 3; 7 1 1; 5 0 9' normalize=true" },
};

static const GgpuTestFilter ranks[] = {
  { "min", "gpu-min radius=1" },
  { "median", "gpu-median radius=1" },
};

static GgpuTestImage *
image_new (const char *format, int width, int height, GgpuTestContent content)
{
  return ggpu_test_image_new_seeded (ggpu_test_format (format),
                                     GEGL_RECTANGLE (0, 0, width, height), content,
                                     g_str_hash (format) + width);
}

static void
test_known (gconstpointer data)
{
  const Known *known = data;
  const Babl *format = ggpu_test_format (known->format);
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (format, known->input);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, known->filter);
  g_autoptr (GgpuTestImage) expected
      = ggpu_test_image_new_from_text (output->format, known->expected);

  ggpu_test_assert_images (output, expected, known->tolerance);
  ref_assert_filtered (input, known->filter, expected);
}

/* An XCF file keeps a double as a float. */
static void
test_saved_settings (void)
{
  static const struct
  {
    const char *filter;
    double value;
  } rows[] = {
    { "gpu-max shape=disc radius=", G_SQRT2 },
    { "gpu-max shape=diamond radius-y=6 radius=", 1.2 },
    { "gpu-max shape=diamond radius-y=14 radius=", 1.4 },
    { "gpu-median radius=12 percentile=", 10.4 },
    { "gpu-median radius=1 percentile=", 700.0 / 9 },
  };
  g_autoptr (GgpuTestImage) input = image_new ("Y float", 31, 29, GGPU_TEST_NOISE);

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *typed = g_strdup_printf ("%s%.17g", rows[i].filter, rows[i].value);
      g_autofree char *saved = g_strdup_printf ("%s%.17g", rows[i].filter, (float)rows[i].value);
      g_autoptr (GgpuTestImage) before = ggpu_test_filter (input, typed);
      g_autoptr (GgpuTestImage) after = ggpu_test_filter (input, saved);

      ggpu_test_assert_images (after, before, 0);
      ref_assert_filtered (input, typed, after);
    }

  /* Only the float is large enough for a radius of 3. */
  g_autoptr (GgpuTestImage) before = ggpu_test_filter (input, "gpu-gaussian sigma=0.62499999999");
  g_autoptr (GgpuTestImage) after = ggpu_test_filter (input, "gpu-gaussian sigma=0.625");

  ggpu_test_assert_images (after, before, 0);
}

/* On the plateau, neighbouring levels are the same light but for a float's last bit. */
static void
test_flat_on_a_plateau (void)
{
  g_autoptr (GgpuTestImage) input = image_new ("R'G'B' u16@plateau", 9, 5, GGPU_TEST_FLAT);

  for (int level = 41000; level <= G_MAXUINT16; level += 701)
    {
      for (gsize i = 0; i < ggpu_test_image_size (input); i++)
        input->values[i] = (level - (int)(i % 3)) / (double)G_MAXUINT16;

      g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, "gpu-gaussian sigma=3");

      ggpu_test_assert_images (output, input, 0);
    }
}

static void
test_very_negative (void)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (
      babl_format ("Y float"), "-3.4e38 -3.4e38 -3.4e38 0.5 0.5 0.5 0.5 -inf");
  g_autoptr (GgpuTestImage) output
      = ggpu_test_filter (input, "gpu-boxblur radius=1 light=perceptual");

  for (int x = 0; x < 4; x++)
    g_assert_true (isfinite (output->values[x]) && output->values[x] < -8e36);
  g_assert_cmpfloat_with_epsilon (output->values[4], 0.5, 1e-5);
  g_assert_cmpfloat (output->values[7], ==, -INFINITY);
}

static void
test_alpha_of_hue_models (void)
{
  static const char *const formats[] = { "HSVA float", "HSLA float" };

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autoptr (GeglBuffer) buffer
          = gegl_buffer_new (GEGL_RECTANGLE (0, 0, 1, 1), babl_format (formats[i]));
      g_autoptr (GeglNode) graph = gegl_node_new ();

      gegl_buffer_set (buffer, NULL, 0, NULL, (float[]){ 0.1F, 0.5F, 0.5F, 0.25F },
                       GEGL_AUTO_ROWSTRIDE);

      g_autoptr (GgpuTestImage) output = ggpu_test_render (
          ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), "gpu-min"), NULL);

      g_ptr_array_unref (ggpu_test_take_checked_requests ());
      g_assert_cmpint (output->channels, ==, 4);
      g_assert_cmpfloat (output->values[3], ==, 0.25);
    }
}

static void
test_spike (void)
{
  for (int radius = 3; radius < 1000; radius *= 6)
    {
      g_autofree char *filter = g_strdup_printf ("gpu-boxblur radius=%d", radius);
      g_autoptr (GgpuTestImage) input
          = ggpu_test_image_new (babl_format ("Y float"), GEGL_RECTANGLE (0, 0, 4 * radius, 1));

      for (int x = 0; x < 4 * radius; x++)
        input->values[x] = x == 0 ? 1e20 : 1;

      g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filter);

      for (int x = radius + 1; x < 4 * radius; x++)
        g_assert_cmpfloat_with_epsilon (output->values[x], 1, 1e-5);
    }
}

static void
test_pieces (void)
{
  g_autoptr (GgpuTestImage) input = image_new ("Y float", 150, 140, GGPU_TEST_NOISE);
  g_autoptr (GString) filter = g_string_new ("gpu-filter2d light=stored kernel='");
  g_autoptr (GeglNode) graph = gegl_node_new ();

  for (int i = 0; i < 13 * 13; i++)
    g_string_append_printf (filter, "%s%d", i % 13 || !i ? " " : "; ", i * i * i % 17 + i % 7 - 8);
  g_string_append (filter, "'");

  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filter->str);
  g_ptr_array_unref (ggpu_test_take_requests ());
  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);

  g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (node, 64, 64);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  g_assert_cmpuint (requests->len, ==, 9);
  ref_assert_filtered (input, filter->str, output);
}

/* A transparent pixel's colour is black, or in float even NaN. */
static void
test_hidden_color (gconstpointer data)
{
  static const char *const formats[] = { "R'G'B'A u8", "RGBA float" };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (GgpuTestImage) input = image_new (formats[f], 200, 3, GGPU_TEST_NOISE);
      int n_faint = 0;

      for (gsize i = 0; i < ggpu_test_image_size (input); i++)
        input->values[i] = i / 4 % 200 < 100 ? 1 : f == 1 && i % 4 == 1 ? NAN : 0;

      g_autoptr (GgpuTestImage) output
          = ggpu_test_filter (input, ((const GgpuTestFilter *)data)->filter);

      for (gsize i = 0; i < ggpu_test_image_size (output); i += 4)
        {
          double alpha = output->values[i + 3];

          n_faint += alpha > 0 && alpha < 0.5;
          for (int c = 0; c < 3 && alpha > 0; c++)
            g_assert_cmpfloat_with_epsilon (output->values[i + c], 1, 1e-5);
        }
      g_assert_cmpint (n_faint, >, 0);
    }
}

static void
test_still_opaque (void)
{
  static const char *const filters[]
      = { "gpu-laplacian", "gpu-laplacian alpha=weighted", "gpu-sobel",
          "gpu-filter2d kernel='1 -1'", "gpu-morphology mode=gradient radius=1" };
  g_autoptr (GgpuTestImage) input = image_new ("R'G'B'A u8", 20, 10, GGPU_TEST_OPAQUE);

  for (gsize f = 0; f < G_N_ELEMENTS (filters); f++)
    {
      g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filters[f]);

      for (gsize i = 3; i < ggpu_test_image_size (output); i += 4)
        g_assert_cmpfloat (output->values[i], ==, 1);
    }
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void
test_depth (gconstpointer data)
{
  static const char *const formats[] = { "Y' u16", "Y float" };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    {
      g_autoptr (GgpuTestImage) input = image_new (formats[f], 20, 10, GGPU_TEST_WIDE);
      g_autoptr (GgpuTestImage) output
          = ggpu_test_filter (input, ((const GgpuTestFilter *)data)->filter);
      gsize size = ggpu_test_image_size (input);

      qsort (input->values, size, sizeof (double), compare_doubles);
      for (gsize i = 0; i < size; i++)
        g_assert_nonnull (
            bsearch (output->values + i, input->values, size, sizeof (double), compare_doubles));
    }
}

/* The buffer that the next node gets, not only what the node declares. */
static void
test_canvas (void)
{
  static const char *const filters[]
      = { "gpu-min",        "gpu-max",      "gpu-boxblur", "gpu-filter2d", "gpu-laplacian",
          "gpu-morphology", "gpu-gaussian", "gpu-median",  "gpu-sobel" };
  g_autoptr (GgpuTestImage) input = image_new ("Y' u16", 20, 10, GGPU_TEST_NOISE);

  for (gsize f = 0; f < G_N_ELEMENTS (filters); f++)
    {
      g_autoptr (GeglBuffer) output = NULL;
      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *sink
          = gegl_node_new_child (graph, "operation", "gegl:buffer-sink", "buffer", &output, NULL);

      gegl_node_link (ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), filters[f]),
                      sink);
      gegl_node_process (sink);
      g_ptr_array_unref (ggpu_test_take_checked_requests ());
      g_assert_true (gegl_rectangle_equal (gegl_buffer_get_extent (output), &input->extent));
      g_assert_true (gegl_buffer_get_format (output) == input->format);
    }
}

/* Exactly, which in 16 and 32 bits is more than the stated accuracy. */
static void
test_flat (gconstpointer data)
{
  static const char *const formats[]
      = { "R'G'B'A u8", "Y' u16",       "R'G'B'A u16@ProPhoto", "R~G~B~A u32",
          "R'G'B' u8",  "RGBA u16",     "R'aG'aB'aA u16",       "R'G'B'A u16",
          "YA u8",      "CMYKA u16",    "R'G'B' u16@table",     "R'G'B' u16@parametric",
          "RaGaBaA u8", "Y' u32@table", "R'G'B'A u32@Adobish" };
  gboolean is_wide = g_test_thorough () || g_str_equal (ggpu_test_backend (), "native");

  for (gsize f = 0; f < (is_wide ? G_N_ELEMENTS (formats) : 3); f++)
    for (int width = 1; width < 40; width++)
      {
        g_autoptr (GgpuTestImage) input = image_new (formats[f], width, 3, GGPU_TEST_FLAT);
        g_autoptr (GgpuTestImage) output = NULL;

        /* White and opaque stands first, and in for a transparent picture, which loses its colour.
         */
        gboolean is_white = width == 1 || input->values[input->channels - 1] == 0;

        for (gsize i = 0; i < ggpu_test_image_size (input) && is_white; i++)
          input->values[i] = 1;
        output = ggpu_test_filter (input, ((const GgpuTestFilter *)data)->filter);
        ggpu_test_assert_images (output, input, 0);
      }
}

static long
peak_memory_mib (void)
{
  struct rusage usage;

  g_assert_cmpint (getrusage (RUSAGE_SELF, &usage), ==, 0);
  return usage.ru_maxrss / 1024;
}

/* Padding the picture would take 62 MiB. A first run with a smaller radius does the compiling. */
static void
test_huge_radius (void)
{
  static const char *const filters[]
      = { "gpu-min alpha=separate radius=", "gpu-max alpha=separate shape=disc radius=",
          "gpu-boxblur alpha=separate radius=" };
  g_autoptr (GgpuTestImage) input = image_new ("RGBA float", 16, 16, GGPU_TEST_NOISE);

  for (gsize f = 0; f < G_N_ELEMENTS (filters); f++)
    {
      g_autofree char *large = g_strconcat (filters[f], f == 2 ? "300" : "22", NULL);
      g_autofree char *huge = g_strconcat (filters[f], "1000", NULL);

      ggpu_test_image_free (ggpu_test_filter (input, large));

      long before = peak_memory_mib ();
      g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, huge);

      /* A device's compiler lives in this process too, and hides the rest. */
      if (g_str_equal (ggpu_test_backend (), "native"))
        g_assert_cmpint (peak_memory_mib () - before, <, 8);

      /* Either rank window holds the whole picture. */
      ref_assert_filtered (input, f == 2 ? huge : large, output);
    }
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_test_add_func ("/huge-radius-on-a-tiny-image", test_huge_radius);
  ggpu_test_add_rows ("/known", knowns, test_known);
  g_test_add_func ("/saved-settings-give-the-same-picture", test_saved_settings);
  g_test_add_func ("/flat-stays-flat-on-a-plateau", test_flat_on_a_plateau);
  g_test_add_func ("/very-negative-stays-finite", test_very_negative);
  g_test_add_func ("/hue-models-keep-alpha", test_alpha_of_hue_models);
  g_test_add_func ("/spike-spoils-no-later-sum", test_spike);
  g_test_add_func ("/pieces-read-their-neighbours", test_pieces);
  ggpu_test_add_rows ("/hidden-colour-never-shows", blurs, test_hidden_color);
  g_test_add_func ("/derivatives-stay-opaque", test_still_opaque);
  ggpu_test_add_rows ("/depth-is-kept", ranks, test_depth);
  g_test_add_func ("/canvas-is-kept", test_canvas);
  ggpu_test_add_rows ("/flat-stays-flat", blurs, test_flat);
  return ggpu_test_main ();
}
