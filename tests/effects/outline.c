/* The outline of antialiased shapes, against their geometry. */
#include "effects.h"

#include <math.h>

enum
{
  SIDE = 32,
  SAMPLES = 16, /* Along each side of a pixel. */
};

typedef struct
{
  const char *name;
  double half_side; /* A square, grown by `rounding` and turned about a place between pixels. */
  double rounding;
  double degrees;
  double radius;
} Row;

static const Row rows[] = {
  { "disc-0", 0, 9.3, 0, 0 },       { "disc-1", 0, 9.3, 0, 1 },
  { "disc-4.5", 0, 9.3, 0, 4.5 },   { "disc-100", 0, 12.7, 0, 100 },
  { "dot-30", 0, 1, 0, 30 },        { "square-7", 8.2, 0, 0, 7 },
  { "slanted-20", 9, 0, 7, 20 },    { "diamond-12.3", 9, 0, 45, 12.3 },
  { "slanted-500", 9, 1, 25, 500 },
};

/* Negative inside. */
static double
shape_distance (const Row *row, double x, double y)
{
  const double cosine = cos (row->degrees * G_PI / 180);
  const double sine = sin (row->degrees * G_PI / 180);
  const double u = fabs ((x - 15.6) * cosine + (y - 16.3) * sine) - row->half_side;
  const double v = fabs ((y - 16.3) * cosine - (x - 15.6) * sine) - row->half_side;

  return hypot (fmax (u, 0), fmax (v, 0)) + fmin (fmax (u, v), 0) - row->rounding;
}

static GgpuTestImage *
shape_draw (const Row *row)
{
  GgpuTestImage *image
      = ggpu_test_image_new (babl_format ("R'G'B'A u8"), GEGL_RECTANGLE (0, 0, SIDE, SIDE));

  for (int y = 0; y < SIDE * SAMPLES; y++)
    for (int x = 0; x < SIDE * SAMPLES; x++)
      if (shape_distance (row, (x + 0.5) / SAMPLES, (y + 0.5) / SAMPLES) < 0)
        ggpu_test_image_at (image, x / SAMPLES, y / SAMPLES)[3] += 1.0 / (SAMPLES * SAMPLES);
  return image;
}

/* Across an edge alpha falls by 1 in a pixel, so its error is that of the edge's place. */
static void
test_true_distance (gconstpointer data)
{
  const Row *row = data;
  g_autofree char *filter = g_strdup_printf ("gpu-outline radius=%g", row->radius);
  g_autoptr (GgpuTestImage) shape = shape_draw (row);
  g_autoptr (GgpuTestImage) result = ggpu_test_filter (shape, filter);
  const GeglRectangle *extent = &result->extent;
  double worst = 0;

  g_assert_cmpint (extent->width, ==, SIDE + 2 * (int)ceil (row->radius));
  for (int y = extent->y; y < extent->y + extent->height; y++)
    for (int x = extent->x; x < extent->x + extent->width; x++)
      {
        double distance = shape_distance (row, x + 0.5, y + 0.5);
        double grown = CLAMP (row->radius + 0.5 - distance, 0, 1);
        double own = distance < 1 ? ggpu_test_image_at (shape, x, y)[3] : 0;

        worst = fmax (worst, fabs (ggpu_test_image_at (result, x, y)[3] - own - (1 - own) * grown));
      }
  g_test_message ("The edge is off by at most %.3f pixels", worst);
  g_assert_cmpfloat (worst, <=, 0.5);
}

static void
test_nothing_visible (void)
{
  g_autoptr (GgpuTestImage) hidden
      = ggpu_test_image_new_from_text (babl_format ("R'G'B'A u8"), "200 100 50 0");
  g_autoptr (GgpuTestImage) result = ggpu_test_filter (hidden, "gpu-outline radius=2 color=red");
  g_autoptr (GgpuTestImage) clear
      = ggpu_test_image_new (hidden->format, GEGL_RECTANGLE (-2, -2, 5, 5));

  ggpu_test_assert_images (result, clear, 0);
}

void
add_outline_tests (void)
{
  ggpu_test_add_rows ("/outline/true-distance", rows, test_true_distance);
  g_test_add_func ("/outline/nothing-visible", test_nothing_visible);
}
