/* The haze colour belongs to the whole picture. */
#include "restoring.h"

#include <math.h>
#include <string.h>

#define DEHAZE "gpu-dehaze radius=2"

static const GeglRectangle usual = { -7, 11, 151, 67 };
static const GeglRectangle sky = { 120, 15, 14, 12 };
static const GeglRectangle far_from_sky = { -3, 50, 23, 19 };

static void
image_fill (GgpuTestImage *image, const GeglRectangle *rect, double red, double green, double blue,
            double alpha)
{
  const double pixel[] = { (float)red, (float)green, (float)blue, (float)alpha };

  for (int y = rect->y; y < rect->y + rect->height; y++)
    for (int x = rect->x; x < rect->x + rect->width; x++)
      memcpy (ggpu_test_image_at (image, x, y), pixel, sizeof pixel);
}

/* Nothing but a flat patch of sky is lighter than 0.6, so there is no doubt about the haze. */
static GgpuTestImage *
landscape_new (const GeglRectangle *extent)
{
  GgpuTestImage *image = picture_new (extent, GGPU_TEST_OPAQUE | GGPU_TEST_SLOPES, 1);

  for (gsize i = 0; i < ggpu_test_image_size (image); i++)
    if (i % 4 < 3)
      image->values[i] = (float)(0.1 + 0.5 * image->values[i]);
  image_fill (image, &sky, 0.75, 0.85, 0.95, 1);
  return image;
}

static void
assert_dehazed (const GgpuTestImage *input, const char *filter, GgpuTestImage *actual)
{
  assert_filtered (input, NULL, filter, REF_LEEWAY_EXACT_HAZE, actual);
}

/* The larger picture takes several pieces of the device's memory. */
static void
test_preview_equals_export (void)
{
  const GeglRectangle extents[] = { usual, { -7, -250, 431, 331 } };

  for (gsize i = 0; i < G_N_ELEMENTS (extents); i++)
    {
      g_autoptr (GgpuTestImage) input = landscape_new (&extents[i]);

      image_fill (input, GEGL_RECTANGLE (100, 15, 34, 22), 0.75, 0.85, 0.95, 1);

      g_autoptr (GeglNode) graph = gegl_node_new ();
      GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), DEHAZE);
      g_autoptr (GgpuTestImage) preview = ggpu_test_render (node, &far_from_sky);
      GgpuTestImage *export = ggpu_test_apply (input, DEHAZE);
      g_autoptr (GgpuTestImage) part = ggpu_test_image_new (export->format, &far_from_sky);

      ggpu_test_image_paste (part, export);
      ggpu_test_assert_images (preview, part, 1e-5);
      assert_dehazed (input, DEHAZE, export);
    }
}

static void
test_renewed_after_edit (gconstpointer chain)
{
  g_autoptr (GgpuTestImage) input = landscape_new (&usual);
  g_autoptr (GgpuTestImage) patch = ggpu_test_image_new (input->format, &sky);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (input);
  GeglRectangle dirty;
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *before = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), chain);
  GeglNode *node = ggpu_test_add_chain (graph, before, DEHAZE);

  node_watch (node, &dirty);
  ggpu_test_image_free (ggpu_test_render_cached (node));
  for (int i = 0; i < 2; i++)
    {
      dirty = (GeglRectangle){ 0 };
      image_fill (patch, &sky, 0.98, 0.8 + 0.1 * i, 0.7, 1);
      ggpu_test_image_paste (input, patch);
      ggpu_test_image_write (patch, buffer);
      g_assert_true (gegl_rectangle_contains (&dirty, &usual));

      g_autoptr (GgpuTestImage) middle = ggpu_test_apply (input, chain);

      assert_dehazed (middle, DEHAZE,
                      i == 0 ? ggpu_test_render_cached (node)
                             : ggpu_test_render (node, &far_from_sky));
    }
}

/* With a given colour an edit stays near its place. */
static void
test_given_colour_is_local (void)
{
  g_autoptr (GgpuTestImage) input = landscape_new (&usual);
  g_autoptr (GgpuTestImage) patch
      = picture_new (GEGL_RECTANGLE (60, 40, 2, 2), GGPU_TEST_OPAQUE, 2);
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (input);
  GeglRectangle dirty;
  g_autoptr (GeglNode) graph = gegl_node_new ();
  const char *filter = DEHAZE " auto-color=false";
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, buffer), filter);

  assert_dehazed (input, filter, ggpu_test_render_cached (node));
  node_watch (node, &dirty);
  ggpu_test_image_paste (input, patch);
  ggpu_test_image_write (patch, buffer);
  g_assert_cmpint (dirty.width, <=, 2 + 2 * 20);
  assert_dehazed (input, filter, ggpu_test_render_cached (node));
}

/* A small, lighter patch is the haze only for a small radius, and only while it is in the picture.
 */
static void
test_renewed_after_settings (void)
{
  static const struct
  {
    int width;
    const char *settings;
  } steps[] = {
    { 151, "radius=1" },
    { 151, "radius=4" },
    { 151, "radius=4 strength=0.5" },
    { 151, "radius=1 strength=0.5 auto-color=false" },
    { 151, "radius=1 strength=0.5 auto-color=true" },
    { 142, "radius=1 strength=0.5" },
    { 142, "radius=1 strength=0.5 light=perceptual" },
  };
  g_autoptr (GgpuTestImage) whole = landscape_new (&usual);
  g_autoptr (GeglNode) graph = gegl_node_new ();

  image_fill (whole, GEGL_RECTANGLE (136, 50, 6, 6), 1, 0.9, 0.8, 1);

  GeglNode *crop = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, whole),
                                        "crop x=-7 y=11 width=151 height=67");
  GeglNode *node = ggpu_test_add_chain (graph, crop, "gpu-dehaze");

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    {
      g_autofree char *filter = g_strconcat ("gpu-dehaze ", steps[i].settings, NULL);

      if (i > 0 && steps[i].width != steps[i - 1].width)
        gegl_node_set (crop, "width", (double)steps[i].width, NULL);
      else
        ggpu_test_node_set (node, steps[i].settings);

      g_autoptr (GgpuTestImage) input = ggpu_test_render (crop, NULL);

      assert_dehazed (input, filter, ggpu_test_render (node, &far_from_sky));
    }
}

/* The node before it is one of ours, and may be a part of its request. So may the one after. */
static void
test_inside_a_chain (void)
{
  g_autoptr (GgpuTestImage) input = landscape_new (&usual);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *before = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), "gpu-min");
  GeglNode *after = ggpu_test_add_chain (graph, before, DEHAZE " gpu-min radius=0");

  /* The larger minimum wipes the sky out. */
  for (int radius = 1; radius < 9; radius += 7)
    {
      g_autofree char *minimum = g_strdup_printf ("gpu-min radius=%d", radius);
      g_autoptr (GgpuTestImage) middle = ggpu_test_filter (input, minimum);

      gegl_node_set (before, "radius", (double)radius, NULL);
      assert_filtered (middle, NULL, DEHAZE, radius == 1 ? REF_LEEWAY_EXACT_HAZE : REF_LEEWAY_NONE,
                       ggpu_test_render (after, &far_from_sky));
    }
}

static void
test_unseen_sky_is_no_haze (void)
{
  g_autoptr (GgpuTestImage) input = landscape_new (&usual);

  image_fill (input, GEGL_RECTANGLE (10, 15, 20, 20), 1, 1, 1, 0);
  image_fill (input, GEGL_RECTANGLE (40, 15, 20, 20), INFINITY, 2, 2, 1);
  image_fill (input, GEGL_RECTANGLE (70, 15, 20, 20), 2, NAN, 2, 1);
  assert_dehazed (input, DEHAZE, ggpu_test_apply (input, DEHAZE));
}

/* Of the ten haziest pixels four are in the lightest patch. Two others tie for the remaining six.
 */
static void
test_ties_share (void)
{
  g_autoptr (GgpuTestImage) input = landscape_new (&usual);

  image_fill (input, GEGL_RECTANGLE (20, 30, 14, 12), 0.95, 0.85, 0.75, 0.25);
  image_fill (input, GEGL_RECTANGLE (60, 60, 6, 6), 0.9, 1, 0.9, 1);
  assert_dehazed (input, DEHAZE, ggpu_test_apply (input, DEHAZE));
}

/* The output lies on the line from the haze through the input. This is the point nearest to all
 * those lines, found one coordinate at a time. */
static void
haze_recover (const GgpuTestImage *input, const GgpuTestImage *output, double *haze)
{
  double matrix[3][3] = { 0 };
  double right[3] = { 0 };

  for (gsize i = 0; i < ggpu_test_image_size (input); i += 4)
    {
      const double *from = input->values + i;
      const double *to = output->values + i;
      double line[] = { to[0] - from[0], to[1] - from[1], to[2] - from[2] };
      double square = line[0] * line[0] + line[1] * line[1] + line[2] * line[2];

      for (int j = 0; j < 3; j++)
        for (int k = 0; k < 3; k++)
          {
            matrix[j][k] += square * (j == k) - line[j] * line[k];
            right[j] += (square * (j == k) - line[j] * line[k]) * from[k];
          }
    }
  for (int step = 0; step < 30000; step++)
    {
      int j = step % 3;

      haze[j]
          += (right[j] - matrix[j][0] * haze[0] - matrix[j][1] * haze[1] - matrix[j][2] * haze[2])
             / matrix[j][j];
    }
}

typedef struct
{
  const char *name;
  GgpuTestContent content;
  double gain;
  double offset;
} Scene;

static const Scene scenes[] = {
  { "slopes", GGPU_TEST_SLOPES, 1, 0 },
  { "noise", GGPU_TEST_NOISE, 1, 0 },
  { "fog", GGPU_TEST_SLOPES, 0.2, 0.7 },
  { "beyond-white", GGPU_TEST_SLOPES, 6, 0 },
};

/* Where no one colour is the haziest. The colour that was found must be within 0.01, and must give
 * the same picture when it is given. */
static void
test_found_colour (gconstpointer data)
{
  const Scene *scene = data;
  g_autoptr (GgpuTestImage) input
      = picture_new (GEGL_RECTANGLE (0, 0, 250, 120), GGPU_TEST_OPAQUE | scene->content, 3);

  for (gsize i = 0; i < ggpu_test_image_size (input); i++)
    if (i % 4 < 3)
      input->values[i] = (float)(scene->offset + scene->gain * input->values[i]);

  g_autofree RefResult *result = ref_filter (input, DEHAZE, REF_LEEWAY_EXACT_HAZE);
  g_autoptr (GgpuTestImage) exact = ggpu_test_image_new (input->format, &input->extent);
  GgpuTestImage *output = ggpu_test_apply (input, DEHAZE);
  double expected[3] = { 0 };
  double found[3] = { 0 };

  for (gsize i = 0; i < ggpu_test_image_size (exact); i++)
    exact->values[i] = (result->ranges[i].low + result->ranges[i].high) / 2;
  haze_recover (input, exact, expected);
  haze_recover (input, output, found);
  for (int c = 0; c < 3; c++)
    if (!(fabs (found[c] - expected[c]) <= 0.01))
      g_test_fail_printf ("channel %d of the haze is %g, not %g", c, found[c], expected[c]);

  g_autofree char *given = g_strdup_printf (DEHAZE " auto-color=false haze-color=rgb(%f,%f,%f)",
                                            found[0], found[1], found[2]);

  assert_dehazed (input, given, output);
}

static void
test_infinite_plane_has_no_haze (void)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *plane = graph_add_plane (graph);
  g_autoptr (GgpuTestImage) input = ggpu_test_render (plane, &far_from_sky);

  assert_refuses (ggpu_test_add_chain (graph, plane, DEHAZE), input, "*auto-color*");
}

static void
test_nothing_visible_has_no_haze (void)
{
  g_autoptr (GgpuTestImage) input = landscape_new (&usual);

  image_fill (input, &usual, 0.2, 0.4, 0.6, 0);
  assert_dehazed (input, DEHAZE, ggpu_test_apply (input, DEHAZE));
}

/* There a flat patch's variance is all rounding, even in the reference's doubles. The haze is
 * as thick as can be, so at strength 0.8 a fifth of the light has passed it. */
static void
test_far_lighter_than_the_haze (void)
{
  const char *filter = DEHAZE " auto-color=false";
  g_autoptr (GgpuTestImage) input = landscape_new (&sky);

  for (int power = 4; power < 34; power++)
    {
      const double light = pow (3, power);

      image_fill (input, &sky, light, 0.7 * light, 0.9 * light, 1);

      g_autoptr (GgpuTestImage) output = ggpu_test_apply (input, filter);

      g_ptr_array_unref (ggpu_test_take_checked_requests ());
      for (gsize i = 0; i < ggpu_test_image_size (input); i += 4)
        g_assert_cmpfloat_with_epsilon (output->values[i] / (5 * (light - 1) + 1), 1, 1e-3);
    }
}

void
add_dehaze_tests (void)
{
  g_test_add_func ("/haze/preview-equals-export", test_preview_equals_export);
  g_test_add_data_func ("/haze/renewed-after-edit", "nop", test_renewed_after_edit);
  g_test_add_data_func ("/haze/renewed-after-edit-before-a-filter", "gpu-min radius=1",
                        test_renewed_after_edit);
  g_test_add_func ("/haze/renewed-after-settings", test_renewed_after_settings);
  g_test_add_func ("/haze/given-colour-is-local", test_given_colour_is_local);
  g_test_add_func ("/haze/inside-a-chain", test_inside_a_chain);
  g_test_add_func ("/haze/unseen-sky", test_unseen_sky_is_no_haze);
  g_test_add_func ("/haze/ties-share", test_ties_share);
  g_test_add_func ("/haze/infinite-plane", test_infinite_plane_has_no_haze);
  g_test_add_func ("/haze/nothing-visible", test_nothing_visible_has_no_haze);
  g_test_add_func ("/haze/far-lighter", test_far_lighter_than_the_haze);
  ggpu_test_add_rows ("/found-haze", scenes, test_found_colour);
}
