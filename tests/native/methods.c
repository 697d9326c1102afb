/* The methods for large windows, on pictures that reach their own parts: several blocks, strips and
 * tiles, and contents that make them take another way. */
#include "reference/reference.h"
#include "support/support.h"

#include <math.h>

typedef struct
{
  const char *name;
  const char *filter;
  const char *format;
  GeglRectangle extent;
  GgpuTestContent content;

  /* Optional: replaces each seeded value. */
  double (*paint) (int x, int y, double seeded);
} Picture;

/* Where a window holds only zeros, the reference allows no error at all. */
static double
paint_spot (int x, int y, double seeded)
{
  return x == 0 && y == 0;
}

/* Errors that noise averages away add up at an edge. */
static double
paint_corner (int x, int y, double seeded)
{
  return x >= 0 && y >= 0;
}

static double
paint_non_finite_spots (int x, int y, double seeded)
{
  return y == 0 && x == 0 ? NAN : y == 5 && x == 150 ? INFINITY : seeded;
}

/* The median jumps between far levels in every row. */
static double
paint_stripes (int x, int y, double seeded)
{
  return (x * 7 + y * 3) % 5 == 0 ? seeded : y % 2;
}

static double
paint_three_levels (int x, int y, double seeded)
{
  return floor (2.99 * seeded) * 120 / 255;
}

#define SCENE (GGPU_TEST_SLOPES | GGPU_TEST_HOLES)
#define FLOAT " precision=float"

/* Each name starts with its method's. */
/* clang-format off */
static const Picture pictures[] = {
  { "splines/blocks", "gpu-gaussian sigma=16.3 border=reflect", "R'G'B'A u8", { -37, 5, 141, 203 }, SCENE },
  { "splines/strips", "gpu-gaussian sigma=17 border=wrap", "Y' u8", { -5, -1, 8301, 2 }, SCENE },
  { "splines/tall-strips", "gpu-gaussian sigma=17 border=reflect-101", "Y u16", { 3, -77, 2, 8301 }, SCENE },
  { "splines/two-sigmas", "gpu-gaussian sigma=41 sigma-y=18 border=constant" FLOAT, "Y'A u16", { 70001, -90003, 301, 37 }, SCENE },
  { "splines/five-channels", "gpu-gaussian sigma=20 alpha=keep", "CMYKA u8", { 0, 0, 67, 45 }, SCENE },
  { "splines/widest", "gpu-gaussian sigma=500 border=value border-value=1" FLOAT, "R'G'B' u8", { -9, -9, 23, 19 }, SCENE },
  { "splines/spot", "gpu-gaussian sigma=16.3" FLOAT, "Y u8", { -70, -70, 141, 141 }, 0, paint_spot },
  { "splines/wide-spot", "gpu-gaussian sigma=130 sigma-y=17" FLOAT, "Y u8", { -530, -1, 1061, 3 }, 0, paint_spot },
  { "splines/least-spot", "gpu-gaussian sigma=17 sigma-y=15.88" FLOAT, "Y u8", { -70, -70, 141, 141 }, 0, paint_spot },
  { "splines/least-corner", "gpu-gaussian sigma=15.88 sigma-y=17" FLOAT, "Y u8", { -70, -70, 141, 141 }, 0, paint_corner },
  { "splines/corner", "gpu-gaussian sigma=16.3" FLOAT, "Y u8", { -70, -70, 141, 141 }, 0, paint_corner },
  { "splines/wide-corner", "gpu-gaussian sigma=17 sigma-y=100" FLOAT, "Y u8", { -1, -410, 3, 821 }, 0, paint_corner },

  { "multipole/blocks", "gpu-gaussian sigma=10 border=reflect", "R'G'B'A u8", { -37, 5, 171, 203 }, SCENE },
  { "multipole/spot", "gpu-gaussian sigma=12" FLOAT, "Y u8", { -55, -55, 111, 111 }, 0, paint_spot },
  { "multipole/corner", "gpu-gaussian sigma=16" FLOAT, "Y u8", { -70, -70, 141, 141 }, 0, paint_corner },
  { "multipole/non-finite", "gpu-gaussian sigma=20 sigma-y=10", "YA float", { -90, -45, 331, 97 }, SCENE, paint_non_finite_spots },
  { "multipole/spikes", "gpu-gaussian sigma=9 sigma-y=60 border=wrap", "RGB float", { 0, 0, 5, 901 }, GGPU_TEST_SPIKES },
  { "multipole/laplacian", "gpu-laplacian sigma=20 border=reflect" FLOAT, "Y'A u8", { -3, 1, 27, 25 }, SCENE },
  { "multipole/laplacian-spot", "gpu-laplacian sigma=20 ksize=5", "Y' float", { -87, -1, 175, 3 }, 0, paint_spot },
  { "multipole/wide-laplacian", "gpu-laplacian sigma=100 ksize=31 border=wrap" FLOAT, "Y' u8", { 0, 0, 5, 3 }, GGPU_TEST_NOISE },

  { "moments/laplacian", "gpu-laplacian sigma=100 border=wrap" FLOAT, "Y' u8", { 0, 0, 5, 3 }, GGPU_TEST_NOISE },

  { "levels/tiles", "gpu-median radius=10 shape=disc", "Y' u8", { -37, 5, 131, 261 }, GGPU_TEST_SLOPES },
  { "levels/holes", "gpu-median radius=14 shape=diamond percentile=30", "Y'A u8", { 0, 0, 151, 47 }, SCENE },
  { "levels/square", "gpu-median radius=19 radius-y=7 border=wrap", "R'G'B' u8", { 0, 0, 67, 37 }, GGPU_TEST_NOISE },
  { "levels/widest", "gpu-median radius=100 shape=disc border=reflect", "Y' u8", { 0, 0, 131, 3 }, GGPU_TEST_SLOPES },
  { "levels/flat", "gpu-median radius=10 shape=disc", "R'G'B' u8", { 0, 0, 19, 17 }, GGPU_TEST_FLAT },
  { "levels/gaps", "gpu-median radius=10 shape=disc percentile=33", "Y' u8", { 0, 0, 67, 37 }, 0, paint_three_levels },
  { "levels/stripes", "gpu-median radius=19 radius-y=9", "Y' u8", { 0, 0, 67, 97 }, 0, paint_stripes },
};
/* clang-format on */

static GgpuTestImage *
picture_make (const Picture *picture)
{
  const GeglRectangle *extent = &picture->extent;
  GgpuTestImage *image = ggpu_test_image_new_seeded (ggpu_test_format (picture->format), extent,
                                                     picture->content, 1);

  for (int y = extent->y; picture->paint && y < extent->y + extent->height; y++)
    for (int x = extent->x; x < extent->x + extent->width; x++)
      *ggpu_test_image_at (image, x, y) = picture->paint (x, y, *ggpu_test_image_at (image, x, y));
  return image;
}

static void
test_picture (gconstpointer data)
{
  const Picture *picture = data;
  g_autofree char *method = g_path_get_dirname (picture->name);
  g_autoptr (GgpuTestImage) input = picture_make (picture);
  g_autofree RefResult *result = ref_filter (input, picture->filter, REF_LEEWAY_NONE);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), picture->filter);

  g_object_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);
  for (int parts = 1; parts <= 2; parts++)
    {
      g_autoptr (GgpuTestImage) output = ggpu_test_render_in_pieces (
          node, input->extent.width / parts + 1, input->extent.height / parts + 1);
      g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
      g_autofree char *fault = ref_result_judge (result, output);

      g_assert_cmpstr (((GgpuTestRequest *)requests->pdata[0])->algorithm, ==, method);
      g_assert_cmpstr (fault, ==, NULL);
    }
}

/* The reference would allow more than half a level of 16 bits. */
static void
test_flat (void)
{
  g_autoptr (GgpuTestImage) input
      = ggpu_test_image_new (ggpu_test_format ("Y u16"), GEGL_RECTANGLE (0, 0, 61, 61));

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    input->values[i] = 65534 / 65535.0;
  for (int sigma = 7; sigma < 200; sigma += 1 + sigma / 18 * 9)
    {
      g_autofree char *filter = g_strdup_printf ("gpu-gaussian sigma=%d", sigma);
      g_autoptr (GgpuTestImage) output = ggpu_test_filter (input, filter);

      ggpu_test_assert_images (output, input, 1e-7);
    }
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_object_set (gegl_config (), "threads", 5, NULL);
  ggpu_test_add_rows ("/methods", pictures, test_picture);
  g_test_add_func ("/methods/flat", test_flat);
  return ggpu_test_main ();
}
