/* The C path's tone curves, in every octave of a float. */
#include "reference/reference.h"
#include "support/support.h"

#include <math.h>

typedef struct
{
  const char *name;
  const char *format;
  const char *light;
  int octaves; /* On each side of 1. Beyond these, the working light leaves a float's range. */
} Curve;

static const Curve curves[] = {
  { "linear-as-srgb", "RGBA float", "perceptual", 123 },
  { "linear-as-srgb-in-threes", "RGB float", "perceptual", 123 },
  { "srgb-as-linear", "R'G'B'A float", "linear", 52 },
  { "gamma-as-linear", "R'G'B'A float@Adobish", "linear", 56 },
  { "gamma-as-srgb", "R'G'B' float@ProPhoto", "perceptual", 68 },
};

static const double specks[] = { NAN, INFINITY, -INFINITY, 0, 1, 0x1p45, 0x1p-45 };

/* A row for each octave and sign. Its end has specks, which share vectors with ordinary numbers. */
static GgpuTestImage *
octaves_new (const Curve *curve)
{
  GgpuTestImage *image = ggpu_test_image_new_seeded (
      ggpu_test_format (curve->format), GEGL_RECTANGLE (0, 0, 301, 4 * curve->octaves + 2), 0, 1);

  for (int y = 0; y < image->extent.height; y++)
    for (int x = 0; x < image->extent.width; x++)
      for (int c = 0; c < 3; c++)
        {
          double *value = ggpu_test_image_at (image, x, y) + c;
          double fraction = x == 0 ? 1 : x == 1 ? 2 - 0x1p-23 : (float)(1 + *value);

          *value = ldexp (y % 2 ? -fraction : fraction, y / 2 - curve->octaves);
          if (x > 200 && x % 13 == c)
            *value = specks[x / 13 % G_N_ELEMENTS (specks)];
        }
  return image;
}

/* The gain keeps an error on the way there from being undone on the way back. */
static void
test_curve (gconstpointer data)
{
  const Curve *curve = data;
  g_autofree char *filter
      = g_strconcat ("gpu-filter2d kernel=1 scale=0.8 alpha=keep light=", curve->light, NULL);
  g_autoptr (GgpuTestImage) input = octaves_new (curve);
  g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filter);

  ref_assert_filtered (input, filter, output);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/curves", curves, test_curve);
  return ggpu_test_main ();
}
