/* How requests for a 24 megapixel picture grow. Nothing is computed: the times are made up. */
#include "gegl/enlarger.h"
#include "plan/region.h"
#include "plan/work.h"
#include "support/support.h"

#include <math.h>

static const GeglRectangle bounds = { 0, 0, 6000, 4000 };

/* A filter of `n_steps` box blurs that needs `whole_seconds` for the picture in one request. */
typedef struct
{
  const char *name;
  int radius;
  int n_steps;
  double whole_seconds;
} Filter;

static const Filter filters[] = {
  { "quick", 240, 1, 0.3 },      { "slow", 400, 1, 40 },  { "iterated", 4, 40, 60 },
  { "huge-halo", 2000, 1, 1.5 }, { "narrow", 8, 1, 100 }, { "slow-halo", 1000, 1, 30 },
};

typedef struct
{
  GgpuPlan *plan;
  GeglBuffer *buffer;
  GgpuResults results;
  GgpuEnlarger enlarger;
  GgpuWorkload workload;
  double seconds_per_work;
  GeglRectangle made; /* By the last request. */
} Model;

static void
model_init (Model *model, const Filter *filter)
{
  GgpuPixel pixel = ggpu_pixel_floats (4);

  *model = (Model){ ggpu_plan_new (&pixel), gegl_buffer_new (&bounds, pixel.format) };
  for (int i = 0; i < filter->n_steps; i++)
    {
      GgpuStep step = ggpu_step_on_floats (ggpu_plan_result (model->plan), 4);

      step.primitive = GGPU_PRIMITIVE_BOX;
      step.halo = (GgpuHalo){ filter->radius, filter->radius, filter->radius, filter->radius };
      ggpu_plan_add (model->plan, &step);
    }
  model->workload = (GgpuWorkload){ model->plan, FALSE, bounds, &model->results, .n_threads = 2 };
  model->seconds_per_work
      = filter->whole_seconds / ggpu_plan_work (model->plan, FALSE, &bounds, &bounds);
}

static void
model_clear (Model *model)
{
  ggpu_results_clear (&model->results);
  g_object_unref (model->buffer);
  ggpu_plan_unref (model->plan);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Model, model_clear)

static double
model_seconds (const Model *model, const GeglRectangle *rect)
{
  return ggpu_plan_work (model->plan, FALSE, &bounds, rect) * model->seconds_per_work;
}

/* Returns the request's time. */
static double
model_ask (Model *model, GeglRectangle asked)
{
  double seconds = 0;

  gegl_rectangle_intersect (&asked, &asked, &bounds);
  model->made = asked;
  if (ggpu_results_find_missing (&model->results, &model->made) > 0)
    {
      model->made = ggpu_enlarger_choose (&model->enlarger, &model->workload, &model->made);
      seconds = model_seconds (model, &model->made);
      ggpu_results_add (&model->results, model->buffer, &model->made);
    }

  double least = ggpu_enlarger_note_request (&model->enlarger, &model->workload, &asked,
                                             &model->made, seconds);

  return MAX (seconds, least);
}

/* No request takes much longer than it would have, and the sweep is no slower for their growth. */
static void
test_fixed_chunks (gconstpointer row)
{
  const Filter *filter = row;
  g_auto (Model) model;
  double total = 0;
  double total_alone = 0;

  model_init (&model, filter);
  for (int y = 0; y < bounds.height; y += 128)
    for (int x = 0; x < bounds.width; x += 128)
      {
        GeglRectangle chunk = { x, y, MIN (128, bounds.width - x), MIN (128, bounds.height - y) };
        double alone = model_seconds (&model, &chunk);
        double seconds = model_ask (&model, chunk);

        g_assert_cmpfloat (seconds, <=, total > 0 ? MAX (1, 2.01 * alone) : 1.26 * alone);
        total += seconds;
        total_alone += alone;
      }
  g_test_message ("%.2f s, against %.2f s", total, total_alone);
  g_assert_cmpfloat (total, <=, total_alone / (filter->radius * filter->n_steps > 64 ? 1.5 : 1));
}

/* Like GIMP, this host wants each chunk to take an eighth of a second. It widens one by the pace of
 * the last, and takes the height of a row from the slowest chunk of the row before. */
static void
test_adaptive_chunks (gconstpointer row)
{
  g_auto (Model) model;
  double area = 128 * 128;
  double longest = 0;

  model_init (&model, row);
  for (int y = 0, height; y < bounds.height; y += height)
    {
      double least_area = G_MAXDOUBLE;

      height = (int)CLAMP (round (sqrt (area) / 128), 1, 32) * 128;
      for (int x = 0, width; x < bounds.width; x += width)
        {
          width = (int)CLAMP (round (area / height / 128), 1, 32) * 128;

          GeglRectangle chunk = { x, y, width, height };

          gegl_rectangle_intersect (&chunk, &chunk, &bounds);

          double seconds = model_ask (&model, chunk) + 1e-9 * ggpu_rect_area (&chunk);

          longest = MAX (longest, seconds);
          area = ggpu_rect_area (&chunk) / 8 / seconds;
          least_area = MIN (least_area, area);
        }
      area = least_area;
    }
  g_test_message ("the longest took %.2f s", longest);
  g_assert_cmpfloat (
      longest, <=, MAX (1.5, 2.5 * model_seconds (&model, GEGL_RECTANGLE (3000, 2000, 128, 128))));
}

static void
test_gpu_finishes_a_sweep (void)
{
  static const struct
  {
    int side;
    int n_chunks;
    double whole_seconds;
    gboolean finishes;
  } sweeps[] = {
    { 1280, 2, 0.03, TRUE }, { 256, 7, 0.1, TRUE }, { 1280, 1, 0.03, FALSE },
    { 64, 4, 0.03, FALSE },  { 1280, 2, 2, FALSE }, { 2900, 2, 0.01, FALSE },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sweeps); i++)
    {
      g_auto (Model) model;

      model_init (&model, &(Filter){ NULL, 2, 1, sweeps[i].whole_seconds });
      model.workload.is_on_gpu = TRUE;
      for (int n = 0; n < sweeps[i].n_chunks; n++)
        model_ask (&model,
                   (GeglRectangle){ n * sweeps[i].side, 0, sweeps[i].side, sweeps[i].side });
      g_assert_cmpint (gegl_rectangle_equal (&model.made, &bounds), ==, sweeps[i].finishes);
    }
}

/* A large brush looks like the start of a sweep. */
static void
test_gpu_stays_with_an_edit (void)
{
  const GeglRectangle edit = { 1000, 1000, 1500, 1500 };
  g_auto (Model) model;

  model_init (&model, &(Filter){ NULL, 240, 1, 0.01 });
  model.workload.is_on_gpu = model.workload.has_stored_input = TRUE;
  ggpu_enlarger_note_edit (&model.enlarger, &edit);
  for (int i = 0; i < 9; i++)
    {
      model_ask (&model, (GeglRectangle){ edit.x + i % 3 * 500, edit.y + i / 3 * 500, 500, 500 });
      g_assert_true (gegl_rectangle_is_empty (&model.made)
                     || gegl_rectangle_contains (&edit, &model.made));
    }
}

/* As a wide filter after a slow one asks. */
static void
test_overlapping_requests_are_kept (void)
{
  const GeglRectangle next = { 128, 0, 1200, 1200 };
  const GeglRectangle beside = { 1190, 0, 1200, 1200 };
  g_auto (Model) slow;
  g_auto (Model) quick;

  model_init (&slow, &(Filter){ NULL, 8, 1, 40 });
  model_init (&quick, &(Filter){ NULL, 8, 1, 0.01 });
  model_ask (&slow, (GeglRectangle){ 0, 0, 1200, 1200 });
  model_ask (&quick, (GeglRectangle){ 0, 0, 1200, 1200 });
  g_assert_true (ggpu_enlarger_expects_again (&slow.enlarger, &slow.workload, &next));
  g_assert_false (ggpu_enlarger_expects_again (&slow.enlarger, &slow.workload, &beside));
  g_assert_false (ggpu_enlarger_expects_again (&quick.enlarger, &quick.workload, &next));
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/enlarger/fixed-chunks", filters, test_fixed_chunks);
  ggpu_test_add_rows ("/enlarger/adaptive-chunks", filters, test_adaptive_chunks);
  g_test_add_func ("/enlarger/gpu-finishes-a-sweep", test_gpu_finishes_a_sweep);
  g_test_add_func ("/enlarger/gpu-stays-with-an-edit", test_gpu_stays_with_an_edit);
  g_test_add_func ("/enlarger/overlapping-requests-are-kept", test_overlapping_requests_are_kept);
  return ggpu_test_main ();
}
