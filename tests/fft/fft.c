/* What an FFT gets wrong unless it takes care, at sizes too large for the case table's reference.
 * Every border is clamped. */
#include "support/support.h"

#include <float.h>
#include <math.h>

#define AS_STORED "light=stored alpha=separate"

typedef struct
{
  int width;
  int height;
  guint8 weights[];
} Kernel;

typedef struct
{
  const char *format;
  int width;
  int height;
  int kernel_width;
  int kernel_height;
} Size;

/* Weights from 1 to 9, and 0 in so many cells of a hundred, but never in a corner. */
static Kernel *
kernel_new (const Size *size, int zeros)
{
  int width = size->kernel_width;
  int cells = width * size->kernel_height;
  Kernel *kernel = g_malloc (sizeof (Kernel) + cells);
  g_autoptr (GRand) rand = g_rand_new_with_seed (cells);

  kernel->width = width;
  kernel->height = size->kernel_height;
  for (int i = 0; i < cells; i++)
    kernel->weights[i]
        = g_rand_int_range (rand, 0, 100) < zeros ? 0 : g_rand_int_range (rand, 1, 10);
  kernel->weights[0] = kernel->weights[width - 1] = 1;
  kernel->weights[cells - width] = kernel->weights[cells - 1] = 1;
  return kernel;
}

static GgpuTestImage *
image_new (const Size *size, GgpuTestContent content)
{
  return ggpu_test_image_new_seeded (ggpu_test_format (size->format),
                                     GEGL_RECTANGLE (0, 0, size->width, size->height), content, 1);
}

/* Fails unless an FFT did the work. */
static GgpuTestImage *
image_filter (const GgpuTestImage *input, const Kernel *kernel, const char *settings)
{
  g_autoptr (GString) chain = g_string_new ("gpu-filter2d normalize=true kernel='");

  for (int i = 0; i < kernel->width * kernel->height; i++)
    {
      g_string_append_c (chain, '0' + kernel->weights[i]);
      g_string_append_c (chain, (i + 1) % kernel->width ? ' ' : '\n');
    }
  g_string_append_printf (chain, "' %s", settings);

  GgpuTestImage *output = ggpu_test_apply (input, chain->str);
  g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();

  for (guint i = 0; i < requests->len; i++)
    g_assert_cmpstr (((GgpuTestRequest *)requests->pdata[i])->algorithm, ==, "fft");
  return output;
}

static double
window_mean (const GgpuTestImage *image, const Kernel *kernel, int x, int y, int channel)
{
  long double sum = 0;
  long double total = 0;

  for (int j = 0; j < kernel->height; j++)
    {
      int row = CLAMP (y + j - kernel->height / 2, 0, image->extent.height - 1);

      for (int i = 0; i < kernel->width; i++)
        {
          int column = CLAMP (x + i - kernel->width / 2, 0, image->extent.width - 1);
          long double weight = kernel->weights[j * kernel->width + i];

          if (weight != 0)
            sum += weight * ggpu_test_image_at (image, column, row)[channel];
          total += weight;
        }
    }
  return sum / total;
}

static double
channel_magnitude (const GgpuTestImage *image, int channel)
{
  double largest = 0;

  for (gsize i = channel; i < ggpu_test_image_size (image); i += image->channels)
    if (isfinite (image->values[i]))
      largest = MAX (largest, fabs (image->values[i]));
  return largest;
}

/* Compares the corners and random pixels, within `accuracy` of each channel's own magnitude. */
static void
assert_means (const GgpuTestImage *input, const Kernel *kernel, const GgpuTestImage *output,
              double accuracy)
{
  const int width = input->extent.width;
  const int height = input->extent.height;
  const int probes = CLAMP (4000000 / (kernel->width * kernel->height), 8, 400);
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);

  for (int channel = 0; channel < input->channels; channel++)
    {
      double tolerance = accuracy * channel_magnitude (input, channel);

      for (int i = 0; i < probes; i++)
        {
          int x = i < 4 ? i % 2 * (width - 1) : g_rand_int_range (rand, 0, width);
          int y = i < 4 ? i / 2 * (height - 1) : g_rand_int_range (rand, 0, height);
          double expected = window_mean (input, kernel, x, y, channel);
          double actual = ggpu_test_image_at (output, x, y)[channel];

          if (isfinite (expected))
            g_assert_cmpfloat (fabs (actual - expected), <=, tolerance);
          else
            g_assert_false (isfinite (actual));
        }
    }
}

/* One channel reaches the type's largest numbers, and its neighbours lie at the other end. */
static void
test_magnitudes (gconstpointer data)
{
  g_autoptr (GgpuTestImage) input = image_new (data, GGPU_TEST_SLOPES);
  g_autofree Kernel *kernel = kernel_new (data, 0);
  gboolean is_double = g_str_equal (ggpu_test_type_name (input->format), "double");
  const double largest = 0.999 * (is_double ? DBL_MAX : FLT_MAX);
  const double scales[] = { -largest, 1000 / largest, largest, 1 };

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    input->values[i] = ggpu_test_round (input->format, CLAMP (2 * input->values[i], 0, 1)
                                                           * scales[i % input->channels]);

  g_autoptr (GgpuTestImage) output = image_filter (input, kernel, AS_STORED);

  assert_means (input, kernel, output, is_double ? 1e-13 : 1e-5);
}

static gboolean
kernel_has_tap (const Kernel *kernel, int dx, int dy)
{
  int i = dx + kernel->width / 2;
  int j = dy + kernel->height / 2;

  return i >= 0 && i < kernel->width && j >= 0 && j < kernel->height
         && kernel->weights[j * kernel->width + i] != 0;
}

/* A speck in each channel but the last spoils an exact copy of the kernel's taps. */
static void
test_specks (gconstpointer data)
{
  const Size *size = data;
  const double specks[] = { NAN, INFINITY, -INFINITY };
  g_autoptr (GgpuTestImage) input = image_new (size, GGPU_TEST_SLOPES);
  g_autofree Kernel *kernel = kernel_new (size, 40);

  for (int c = 0; c < input->channels - 1; c++)
    ggpu_test_image_at (input, size->width * (c + 1) / 4, size->height * (c + 1) / 4)[c]
        = specks[c % G_N_ELEMENTS (specks)];

  g_autoptr (GgpuTestImage) output = image_filter (input, kernel, AS_STORED);

  for (int y = 0; y < size->height; y++)
    for (int x = 0; x < size->width; x++)
      for (int c = 0; c < input->channels; c++)
        g_assert_cmpint (!isfinite (ggpu_test_image_at (output, x, y)[c]), ==,
                         c < input->channels - 1
                             && kernel_has_tap (kernel, size->width * (c + 1) / 4 - x,
                                                size->height * (c + 1) / 4 - y));
  assert_means (input, kernel, output, 1e-5);
}

/* Windows that hold up to a million NaN, in a block with windows that hold one column or none. */
static void
test_much_nan (gconstpointer data)
{
  const Size *size = data;
  const int edge = size->width / 3;
  g_autoptr (GgpuTestImage) input = image_new (size, GGPU_TEST_SLOPES);
  g_autofree Kernel *kernel = kernel_new (size, 0);

  for (int y = 0; y < size->height; y++)
    for (int x = 0; x < size->width; x++)
      {
        double *pixel = ggpu_test_image_at (input, x, y);

        pixel[0] = x <= edge ? NAN : pixel[0];
        pixel[1] = NAN;
      }

  g_autoptr (GgpuTestImage) output = image_filter (input, kernel, AS_STORED);

  for (int y = 0; y < size->height; y++)
    for (int x = 0; x < size->width; x++)
      {
        const double *pixel = ggpu_test_image_at (output, x, y);

        g_assert_cmpint (!!isnan (pixel[0]), ==, x - kernel->width / 2 <= edge);
        g_assert_true (isnan (pixel[1]));
        g_assert_true (isfinite (pixel[2]));
      }
}

/* The first channel has two no-data values and the second a large area of one. The third falls by
 * many powers of ten from the left to the right, and has a NaN. */
static void
test_no_data (gconstpointer data)
{
  const Size *size = data;
  g_autoptr (GgpuTestImage) input = image_new (size, GGPU_TEST_SLOPES);
  g_autofree Kernel *kernel = kernel_new (size, 20);
  g_autoptr (GRand) rand = g_rand_new_with_seed (3);

  for (int y = 0; y < size->height; y++)
    for (int x = 0; x < size->width; x++)
      {
        double *pixel = ggpu_test_image_at (input, x, y);

        pixel[0] = 100;
        pixel[1] = x < size->width * 2 / 3 ? -9999 : pixel[1];
        if (input->channels > 2)
          pixel[2] = (float)(pixel[2] * pow (10, 12.0 * (size->width - x) / size->width));
      }
  ggpu_test_image_at (input, 40, 50)[0] = -FLT_MAX;
  ggpu_test_image_at (input, size->width - 20, size->height - 30)[0] = 1e20F;
  ggpu_test_image_at (input, 90, 9)[input->channels / 2] = NAN;

  g_autoptr (GgpuTestImage) output = image_filter (input, kernel, AS_STORED);

  for (int i = 0; i < 300; i++)
    {
      int x = g_rand_int_range (rand, 0, size->width);
      int y = g_rand_int_range (rand, 0, size->height);

      for (int c = 0; c < input->channels; c++)
        {
          double expected = window_mean (input, kernel, x, y, c);
          double actual = ggpu_test_image_at (output, x, y)[c];

          g_assert_cmpint (!isnan (actual), ==, !isnan (expected));
          if (!isnan (expected))
            g_assert_cmpfloat (fabs (actual - expected), <=, 1e-4 * fabs (expected));
          if (c == 0 && fabs (expected - 100) < 1e-9)
            g_assert_cmpfloat_with_epsilon (actual, 100, 2e-5);
        }
    }
}

static void
test_flat (gconstpointer data)
{
  g_autoptr (GgpuTestImage) input = image_new (data, GGPU_TEST_FLAT);
  g_autofree Kernel *kernel = kernel_new (data, 10);
  g_autoptr (GgpuTestImage) output = image_filter (input, kernel, "");

  ggpu_test_assert_images (output, input, 0);
}

/* A speck and a stripe of opaque white, on transparent black. */
static void
test_white_beside_nothing (gconstpointer data)
{
  const Size *size = data;
  const int edge = size->width / 4;
  const int speck_x = size->width * 3 / 4;
  const int speck_y = size->height / 2;
  g_autoptr (GgpuTestImage) input = image_new (size, GGPU_TEST_FLAT);
  g_autofree Kernel *kernel = kernel_new (size, 0);

  for (int y = 0; y < size->height; y++)
    for (int x = 0; x < size->width; x++)
      for (int c = 0; c < input->channels; c++)
        ggpu_test_image_at (input, x, y)[c] = x <= edge || (x == speck_x && y == speck_y);

  g_autoptr (GgpuTestImage) output = image_filter (input, kernel, "");

  for (int y = 0; y < size->height; y++)
    for (int x = 0; x < size->width; x++)
      {
        const double *pixel = ggpu_test_image_at (output, x, y);
        gboolean is_reached
            = x - kernel->width / 2 <= edge || kernel_has_tap (kernel, speck_x - x, speck_y - y);

        g_assert_cmpint (pixel[input->channels - 1] != 0, ==, is_reached);
        for (int c = 0; c < input->channels - 1; c++)
          g_assert_cmpfloat_with_epsilon (pixel[c], is_reached, 1e-6);
      }
}

static void
tests_add (const char *name, GTestDataFunc test, const Size *sizes)
{
  for (const Size *size = sizes; size->format; size++)
    {
      g_autofree char *path
          = g_strdup_printf ("/fft/%s/%s-%dx%d-by-%dx%d", name, size->format, size->width,
                             size->height, size->kernel_width, size->kernel_height);

      g_test_add_data_func (g_strdelimit (path, " '", '-'), size, test);
    }
}

int
main (int argc, char **argv)
{
  static const Size magnitudes[] = {
    { "RGBA float", 1000, 800, 48, 47 },  { "RGBA float", 700, 500, 127, 127 },
    { "RGBA float", 16, 16, 1023, 1023 }, { "RGBA float", 900, 700, 500, 511 },
    { "RGBA float", 2000, 1, 1023, 15 },  { "RGBA float", 1, 900, 15, 1023 },
    { "YA double", 500, 400, 110, 105 },  { NULL },
  };
  static const Size specks[] = {
    { "RGBA float", 900, 700, 64, 63 },
    { "RGBA float", 420, 400, 400, 381 },
    { "YA double", 400, 300, 160, 151 },
    { NULL },
  };
  static const Size much_nan[] = {
    { "RGBA float", 700, 300, 79, 79 },
    { "RGBA float", 1000, 2, 1023, 1023 },
    { NULL },
  };
  static const Size no_data[] = {
    { "RGBA float", 700, 500, 79, 79 },
    { "YA double", 400, 300, 110, 105 },
    { NULL },
  };
  static const Size flat[] = {
    { "R'G'B'A u16", 700, 500, 65, 65 },
    { "R'G'B'A u16", 100, 100, 700, 700 },
    { "Y' u32", 300, 200, 200, 200 },
    { NULL },
  };
  static const Size white[] = {
    { "R'G'B'A u16", 700, 300, 79, 79 },
    { "RGBA float", 700, 300, 127, 127 },
    { NULL },
  };

  ggpu_test_init (&argc, &argv);
  tests_add ("magnitudes", test_magnitudes, magnitudes);
  tests_add ("specks", test_specks, specks);
  tests_add ("much-nan", test_much_nan, much_nan);
  tests_add ("no-data", test_no_data, no_data);
  tests_add ("flat", test_flat, flat);
  tests_add ("white-beside-nothing", test_white_beside_nothing, white);
  return ggpu_test_main ();
}
