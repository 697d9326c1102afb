/* GEGL's own operations as a second opinion, and GEGL's reference hashes. */
#include "reference/reference.h"
#include "support/support.h"

#include <string.h>

typedef struct
{
  const char *name;
  const char *ours;
  const char *stock;
  double tolerance; /* The contract's, for values up to 1. */
} Pair;

#define MEDIAN "median-blur neighborhood=square high-precision=true "
#define MATRIX "convolution-matrix normalize=false alpha-weight=false alpha=false "

/* clang-format off */
static const Pair pairs[] = {
  { "min", "gpu-min radius=3", MEDIAN "radius=3 percentile=0", 0 },
  { "max", "gpu-max radius=3", MEDIAN "radius=3 percentile=100", 0 },
  { "median", "gpu-median radius=1", MEDIAN "radius=1", 0 },
  { "boxblur", "gpu-boxblur radius=5", "box-blur radius=5 crop width=50 height=40", 1e-5 },
  { "filter2d", "gpu-filter2d light=linear kernel='1 0 0 0 2; 0 0 3 0 0; 0 0 -4 0 0; 0 0 0 0 0; 0 5 0 0 0'",
    MATRIX "a1=1 e1=2 c2=3 c3=-4 b5=5", 15e-5 },
  { "laplacian", "gpu-laplacian light=linear", MATRIX "c2=1 b3=1 c3=-4 d3=1 c4=1", 8e-5 },
  { "sobel", "gpu-sobel direction=x light=linear", MATRIX "c3=0 b2=-1 b3=-2 b4=-1 d2=1 d3=2 d4=1", 8e-5 },
  /* Stock's kernel ends at 3.25 sigma, rounded up: here at 4 pixels, like ours. */
  { "gaussian", "gpu-gaussian sigma=1.1", "gaussian-blur filter=fir std-dev-x=1.1 std-dev-y=1.1", 1e-5 },
};
/* clang-format on */

static void
test_pair (gconstpointer data)
{
  const Pair *pair = data;
  g_autofree char *chain = g_strconcat (pair->stock, " convert-format 'format=RGBA float'", NULL);
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      babl_format ("RGBA float"), GEGL_RECTANGLE (0, 0, 50, 40), GGPU_TEST_OPAQUE, 1);
  g_autoptr (GgpuTestImage) ours = ggpu_test_filter (input, pair->ours);
  g_autoptr (GgpuTestImage) stock = ggpu_test_apply (input, chain);

  ggpu_test_assert_images (ours, stock, pair->tolerance);
}

static const struct
{
  const char *name;
} hashed[] = { { "gpu-min" }, { "gpu-max" }, { "gpu-morphology" }, { "gpu-median" } };

/* The MD5 of the chain's pixels in R'G'B'A u8. The reference shows that they are the right ones. */
static void
test_hash (gconstpointer data)
{
  const char *name = *(const char *const *)data;
  g_autofree char *operation = g_strconcat ("ocl:", name, NULL);
  const char *chain = gegl_operation_get_key (operation, "reference-chain");

  g_assert_nonnull (chain);

  g_autoptr (GeglNode) graph = gegl_node_new_from_serialized (chain, "");
  GeglNode *node = gegl_node_get_producer (graph, "input", NULL);
  g_autoptr (GgpuTestImage) input
      = ggpu_test_render (gegl_node_get_producer (node, "input", NULL), NULL);
  g_autoptr (GgpuTestImage) output = ggpu_test_render (node, NULL);
  gsize size = (gsize)4 * output->extent.width * output->extent.height;
  g_autofree guint8 *pixels = g_malloc (size);

  gegl_node_blit (node, 1, &output->extent, babl_format ("R'G'B'A u8"), pixels, GEGL_AUTO_ROWSTRIDE,
                  GEGL_BLIT_DEFAULT);
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ref_assert_filtered (input, strstr (chain, name), output);

  g_autofree char *hash = g_compute_checksum_for_data (G_CHECKSUM_MD5, pixels, size);

  g_assert_cmpstr (hash, ==, gegl_operation_get_key (operation, "reference-hash"));
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/stock", pairs, test_pair);
  ggpu_test_add_rows ("/reference-hash", hashed, test_hash);
  return ggpu_test_main ();
}
