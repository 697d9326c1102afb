/* Regions are judged by running plans on hashes. A value stands for all the source pixels that went
 * into it, so one that is made from regions equals the whole picture's only if it read the same. */
#include "graphs.h"

/* Walks to the place, bouncing off or passing through the edges. -1 is the constant. */
static int
place_inside (GgpuBorder border, int place, int size)
{
  while (place < 0 || place >= size)
    if (border == GGPU_BORDER_CONSTANT)
      return -1;
    else if (border == GGPU_BORDER_CLAMP || size == 1)
      place = place < 0 ? 0 : size - 1;
    else if (border == GGPU_BORDER_WRAP)
      place += place < 0 ? size : -size;
    else if (border == GGPU_BORDER_REFLECT)
      place = place < 0 ? -1 - place : 2 * size - 1 - place;
    else
      place = place < 0 ? -place : 2 * size - 2 - place;
  return place;
}

typedef struct
{
  GeglRectangle rect;
  guint32 *values;
} Image;

static guint32
mix (guint32 hash, guint32 value)
{
  hash = (hash ^ value) * 2654435761U;
  return hash ^ hash >> 15;
}

/* The border lies at the edges of what is held. */
static guint32
image_read (const Image *image, GgpuBorder border, int x, int y)
{
  x = place_inside (border, x - image->rect.x, image->rect.width);
  y = place_inside (border, y - image->rect.y, image->rect.height);
  return x < 0 || y < 0 ? 1 : image->values[y * image->rect.width + x];
}

static Image
image_new (const GeglRectangle *rect)
{
  return (Image){ *rect, g_new (guint32, (gsize)rect->width * rect->height) };
}

/* A copy of part of an image. Beyond its edges it repeats, as a source does. */
static Image
image_crop (const Image *whole, const GeglRectangle *rect)
{
  Image part = image_new (rect);

  for (int i = 0; i < rect->width * rect->height; i++)
    part.values[i] = image_read (whole, GGPU_BORDER_WRAP, rect->x + i % rect->width,
                                 rect->y + i / rect->width);
  return part;
}

static Image
step_run (const GgpuStep *step, const Image *images, const GeglRectangle *rect)
{
  Image result = image_new (rect);

  for (int i = 0; i < step->n_inputs; i++)
    g_assert_true (gegl_rectangle_contains (&images[step->inputs[i]].rect, rect));
  for (int at = 0; at < rect->width * rect->height; at++)
    {
      guint32 hash = 0;

      for (int i = 0; i < step->n_inputs; i++)
        for (int dy = -step->halo.top; dy <= step->halo.bottom; dy++)
          for (int dx = -step->halo.left; dx <= step->halo.right; dx++)
            hash = mix (hash, image_read (&images[step->inputs[i]], step->border,
                                          rect->x + at % rect->width + dx,
                                          rect->y + at / rect->width + dy));
      result.values[at] = hash;
    }
  return result;
}

/* The images of a plan, and then one with no values. */
static void
images_free (Image *images)
{
  for (Image *image = images; image->rect.width >= 0; image++)
    g_free (image->values);
  g_free (images);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Image, images_free)

static Image *
images_new (const GgpuPlan *plan)
{
  Image *images = g_new0 (Image, ggpu_plan_count_images (plan) + 1);

  images[ggpu_plan_count_images (plan)].rect.width = -1;
  return images;
}

/* With `changed`, the sources differ there. */
static Image *
whole_run (const GgpuPlan *plan, const GeglRectangle *bounds, const GeglRectangle *changed)
{
  Image *images = images_new (plan);

  for (int source = 0; source < GGPU_N_SOURCES; source++)
    {
      images[source] = image_new (bounds);
      for (int i = 0; i < bounds->width * bounds->height; i++)
        {
          GeglRectangle pixel
              = { bounds->x + i % bounds->width, bounds->y + i / bounds->width, 1, 1 };

          images[source].values[i]
              = mix (2 * i + source + 5, changed && gegl_rectangle_contains (changed, &pixel));
        }
    }
  for (int image = GGPU_N_SOURCES; image < ggpu_plan_count_images (plan); image++)
    images[image] = step_run (ggpu_plan_step (plan, image), images, bounds);
  return images;
}

static void
assert_part_of (const Image *part, const Image *whole)
{
  Image expected = image_crop (whole, &part->rect);
  gsize size = sizeof (guint32) * part->rect.width * part->rect.height;

  g_assert_cmpmem (part->values, size, expected.values, size);
  g_free (expected.values);
}

static GeglRectangle
rect_random_inside (GRand *rand, const GeglRectangle *outer)
{
  int x = g_rand_int_range (rand, 0, outer->width);
  int y = g_rand_int_range (rand, 0, outer->height);

  return (GeglRectangle){ outer->x + x, outer->y + y,
                          g_rand_int_range (rand, 1, outer->width - x + 1),
                          g_rand_int_range (rand, 1, outer->height - y + 1) };
}

static gboolean
candidate_joins_often (const GgpuCandidate *candidate)
{
  return candidate->image % 5 != 0;
}

/* Makes a block of each fusion from the images of its piece. */
static void
blocks_check (GRand *rand, const GgpuPlan *plan, const GeglRectangle *regions, const Image *piece,
              const Image *whole)
{
  g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_joins_often, NULL);
  g_autofree GeglRectangle *narrow = g_new0 (GeglRectangle, ggpu_plan_count_images (plan));

  for (int i = 0; i < schedule->n_fusions; i++)
    {
      const GgpuFusion *fusion = &schedule->fusions[i];
      int result = ggpu_fusion_result (fusion);
      GeglRectangle block = rect_random_inside (rand, &regions[result]);
      g_autoptr (Image) images = images_new (plan);

      ggpu_regions_narrow (narrow, plan, fusion, regions, &block);
      for (const int *image = fusion->images; image < fusion->images + fusion->n_steps; image++)
        {
          const GgpuStep *step = ggpu_plan_step (plan, *image);

          for (const int *input = step->inputs; input < step->inputs + step->n_inputs; input++)
            if (!images[*input].values)
              images[*input] = image_crop (
                  *input < GGPU_N_SOURCES ? &whole[*input] : &piece[*input], &narrow[*input]);
          images[*image] = step_run (step, images, &narrow[*image]);
        }
      g_assert_true (gegl_rectangle_equal (&images[result].rect, &block));
      assert_part_of (&images[result], &whole[result]);
    }
}

/* A change outside the required part leaves `rect` alone, and shows only where it is said to. */
static void
change_check (GRand *rand, const GgpuPlan *plan, const GeglRectangle *rect, const Image *whole)
{
  const GeglRectangle *bounds = &whole->rect;
  const GeglRectangle changed = rect_random_inside (rand, bounds);
  const GeglRectangle affected = ggpu_plan_affected (plan, bounds, &changed);
  const GeglRectangle required = ggpu_plan_required (plan, FALSE, bounds, rect);
  g_autoptr (Image) after = whole_run (plan, bounds, &changed);
  int result = ggpu_plan_result (plan);

  g_assert_true (gegl_rectangle_contains (bounds, &required));
  for (int i = 0; i < bounds->width * bounds->height; i++)
    if (after[result].values[i] != whole[result].values[i])
      {
        GeglRectangle pixel
            = { bounds->x + i % bounds->width, bounds->y + i / bounds->width, 1, 1 };

        g_assert_true (gegl_rectangle_contains (&affected, &pixel));
        g_assert_true (!gegl_rectangle_contains (rect, &pixel)
                       || gegl_rectangle_intersect (NULL, &required, &changed));
      }
}

static void
test_random (gconstpointer border)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_INT (border));

  for (int trial = 0; trial < 500; trial++)
    {
      g_autoptr (GgpuPlan) plan = plan_new_random (rand, GPOINTER_TO_INT (border), 3);
      const GeglRectangle bounds
          = { g_rand_int_range (rand, -50, 50), g_rand_int_range (rand, -50, 50),
              g_rand_int_range (rand, 1, 40), g_rand_int_range (rand, 1, 20) };
      const GeglRectangle rect = rect_random_inside (rand, &bounds);
      g_autofree GeglRectangle *regions = ggpu_regions_new (plan, &bounds, &rect);
      g_autoptr (Image) whole = whole_run (plan, &bounds, NULL);
      g_autoptr (Image) piece = images_new (plan);

      for (int image = 0; image < ggpu_plan_count_images (plan); image++)
        piece[image] = image < GGPU_N_SOURCES
                           ? image_crop (&whole[image], &regions[image])
                           : step_run (ggpu_plan_step (plan, image), piece, &regions[image]);
      g_assert_true (gegl_rectangle_equal (&regions[ggpu_plan_result (plan)], &rect));
      assert_part_of (&piece[ggpu_plan_result (plan)], &whole[ggpu_plan_result (plan)]);
      blocks_check (rand, plan, regions, piece, whole);
      change_check (rand, plan, &rect, whole);
    }
}

static void
assert_rect (GeglRectangle rect, int x, int y, int width, int height)
{
  g_assert_cmpint (rect.x, ==, x);
  g_assert_cmpint (rect.y, ==, y);
  g_assert_cmpint (rect.width, ==, width);
  g_assert_cmpint (rect.height, ==, height);
}

static void
test_no_more_than_needed (void)
{
  const GeglRectangle bounds = { 0, 0, 1000, 1000 };
  g_autoptr (GgpuPlan) plan = plan_start ();
  int first = add_box (plan, GGPU_INPUT, 3);
  int second = add_box (plan, first, 10);

  add_map (plan, second, add_box (plan, GGPU_AUX, 1), GGPU_BORDER_CLAMP);

  g_autofree GeglRectangle *regions
      = ggpu_regions_new (plan, &bounds, GEGL_RECTANGLE (100, 5, 20, 20));

  assert_rect (regions[second], 100, 5, 20, 20);
  assert_rect (regions[first], 90, 0, 40, 35);
  assert_rect (regions[GGPU_INPUT], 87, 0, 46, 38);
  assert_rect (regions[GGPU_AUX], 99, 4, 22, 22);
}

static void
test_padding (void)
{
  const GeglRectangle bounds = { 0, 0, 50, 50 };
  g_autoptr (GgpuPlan) plan = plan_start ();
  GgpuStep pad = ggpu_step_on_floats (GGPU_INPUT, 1);

  pad.pads = TRUE;
  pad.border = GGPU_BORDER_CONSTANT;

  int padded = ggpu_plan_add (plan, &pad);
  int ended = add_map (plan, GGPU_INPUT, add_box (plan, padded, 4), GGPU_BORDER_CLAMP);

  add_box (plan, ended, 2);

  g_autofree GeglRectangle *regions
      = ggpu_regions_new (plan, &bounds, GEGL_RECTANGLE (0, 0, 10, 10));

  assert_rect (regions[ended], 0, 0, 12, 12);
  assert_rect (regions[padded], -4, -4, 20, 20);
  assert_rect (regions[GGPU_INPUT], 0, 0, 16, 16);
}

static void
test_reductions (void)
{
  const GeglRectangle bounds = { 0, 0, 500, 400 };
  const GeglRectangle rect = { 100, 100, 10, 10 };

  for (int is_sampled = 0; is_sampled < 2; is_sampled++)
    {
      g_autoptr (GgpuPlan) plan = plan_start ();

      add_reduction (plan, GGPU_INPUT, is_sampled);
      add_box (plan, GGPU_INPUT, 1);

      const GeglRectangle unmeasured = ggpu_plan_required (plan, FALSE, &bounds, &rect);
      const GeglRectangle affected = ggpu_plan_affected (plan, &bounds, &rect);

      assert_rect (ggpu_plan_required (plan, TRUE, &bounds, &rect), 99, 99, 12, 12);
      g_assert_cmpint (unmeasured.width, ==, is_sampled ? 12 : 500);
      g_assert_cmpint (affected.height, ==, is_sampled ? 12 : 400);
    }
}

void
add_region_tests (void)
{
  g_test_add_data_func ("/regions/clamp", GINT_TO_POINTER (GGPU_BORDER_CLAMP), test_random);
  g_test_add_data_func ("/regions/reflect", GINT_TO_POINTER (GGPU_BORDER_REFLECT), test_random);
  g_test_add_data_func ("/regions/reflect-101", GINT_TO_POINTER (GGPU_BORDER_REFLECT_101),
                        test_random);
  g_test_add_data_func ("/regions/wrap", GINT_TO_POINTER (GGPU_BORDER_WRAP), test_random);
  g_test_add_data_func ("/regions/constant", GINT_TO_POINTER (GGPU_BORDER_CONSTANT), test_random);
  g_test_add_func ("/regions/no-more-than-needed", test_no_more_than_needed);
  g_test_add_func ("/regions/padding", test_padding);
  g_test_add_func ("/regions/reductions", test_reductions);
}
