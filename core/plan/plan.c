#include "plan/plan.h"

#include <string.h>

GgpuPlan *
ggpu_plan_new (const GgpuPixel *input)
{
  GgpuPlan *plan = g_atomic_rc_box_new0 (GgpuPlan);

  plan->input = *input;
  plan->output = *input;
  return plan;
}

GgpuPlan *
ggpu_plan_ref (const GgpuPlan *plan)
{
  return g_atomic_rc_box_acquire ((GgpuPlan *)plan);
}

static void
plan_clear (gpointer data)
{
  GgpuPlan *plan = data;

  for (GgpuStep *step = plan->steps; step < plan->steps + plan->n_steps; step++)
    {
      g_clear_pointer (&step->weights, ggpu_matrix_unref);
      g_clear_pointer (&step->rows, ggpu_matrix_unref);
      g_clear_pointer (&step->columns, ggpu_matrix_unref);
      g_clear_pointer (&step->shape, ggpu_shape_unref);
      g_clear_pointer (&step->custom, ggpu_custom_unref);
    }
  g_free (plan->steps);
}

void
ggpu_plan_unref (GgpuPlan *plan)
{
  g_atomic_rc_box_release_full (plan, plan_clear);
}

int
ggpu_plan_add (GgpuPlan *plan, const GgpuStep *step)
{
  GgpuStep copy = *step;

  if (step->weights)
    ggpu_matrix_ref (step->weights);
  if (step->rows)
    ggpu_matrix_ref (step->rows);
  if (step->columns)
    ggpu_matrix_ref (step->columns);
  if (step->shape)
    ggpu_shape_ref (step->shape);
  if (step->custom)
    copy.custom = g_atomic_rc_box_acquire (step->custom);
  for (int i = 0; i < step->n_inputs; i++)
    {
      const GgpuPixel *pixel = ggpu_plan_pixel (plan, step->inputs[i]);

      copy.input_floats[i] = pixel->is_floats ? pixel->channels : 0;
      copy.input_is_double[i] = pixel->is_floats && pixel->type == GGPU_TYPE_DOUBLE;
      copy.in_doubles |= copy.input_is_double[i];
    }

  /* The array doubles whenever it holds a power of two. */
  if ((plan->n_steps & (plan->n_steps - 1)) == 0)
    plan->steps = g_renew (GgpuStep, plan->steps, MAX (2 * plan->n_steps, 1));
  plan->steps[plan->n_steps++] = copy;
  plan->output = copy.to;
  return ggpu_plan_result (plan);
}

const GgpuPixel *
ggpu_plan_pixel (const GgpuPlan *plan, int image)
{
  if (image < GGPU_N_SOURCES)
    return image == GGPU_INPUT ? &plan->input : &plan->aux;
  return &ggpu_plan_step (plan, image)->to;
}

gboolean
ggpu_plan_wraps (const GgpuPlan *plan)
{
  return plan->n_steps > 0 && plan->steps[0].border == GGPU_BORDER_WRAP;
}

int
ggpu_plan_count_reductions (const GgpuPlan *plan)
{
  int count = 0;

  for (int i = 0; i < plan->n_steps; i++)
    count += plan->steps[i].reduction != NULL;
  return count;
}

int
ggpu_plan_count_whole_reductions (const GgpuPlan *plan)
{
  int count = 0;

  for (int i = 0; i < plan->n_steps; i++)
    count += plan->steps[i].reduction && !plan->steps[i].reduction->is_sampled;
  return count;
}

static gboolean
numbers_equal (const double *a, const double *b)
{
  for (int i = 0; i < GGPU_FORMULA_NUMBERS; i++)
    if (a[i] != b[i])
      return FALSE;
  return TRUE;
}

/* Errs towards FALSE: it compares no matrices, and no shapes but rectangles. */
static gboolean
steps_are_alike (const GgpuStep *a, const GgpuStep *b)
{
  return a->primitive == b->primitive && a->n_inputs == b->n_inputs
         && memcmp (a->inputs, b->inputs, sizeof a->inputs) == 0 && a->from.format == b->from.format
         && a->to.format == b->to.format && a->alpha == b->alpha && a->light == b->light
         && memcmp (&a->halo, &b->halo, sizeof a->halo) == 0 && a->border == b->border
         && a->border != GGPU_BORDER_CONSTANT && a->maximum == b->maximum
         && (a->primitive == GGPU_PRIMITIVE_EXTREME
                 ? a->shape->is_rectangle && b->shape->is_rectangle
                 : a->formula || a->reduction)
         && a->formula == b->formula && a->reduction == b->reduction
         && numbers_equal (a->numbers, b->numbers) && numbers_equal (a->measured, b->measured);
}

gboolean
ggpu_plans_measure_alike (const GgpuPlan *a, const GgpuPlan *b)
{
  int left = ggpu_plan_count_reductions (a);

  if (left != ggpu_plan_count_reductions (b))
    return FALSE;
  for (int i = 0; left > 0; left -= a->steps[i++].reduction != NULL)
    if (!steps_are_alike (&a->steps[i], &b->steps[i]))
      return FALSE;
  return TRUE;
}

/* Appends the step of another plan, whose images have the numbers `places` in this one. */
static int
plan_add_moved (GgpuPlan *plan, GgpuStep step, const int *places)
{
  for (int i = 0; i < step.n_inputs; i++)
    step.inputs[i] = places[step.inputs[i]];
  return ggpu_plan_add (plan, &step);
}

void
ggpu_plan_append (GgpuPlan *plan, const GgpuPlan *other, const int *sources)
{
  g_autofree int *places = g_new (int, ggpu_plan_count_images (other));

  memcpy (places, sources, ggpu_plan_count_sources (other) * sizeof *sources);
  for (int i = 0; i < other->n_steps; i++)
    places[GGPU_N_SOURCES + i] = plan_add_moved (plan, other->steps[i], places);
}

GgpuPlan *
ggpu_plan_extract (const GgpuPlan *plan, int image, const double *measured)
{
  g_autofree gboolean *is_needed = g_new0 (gboolean, ggpu_plan_count_images (plan));
  g_autofree int *places = g_new (int, ggpu_plan_count_images (plan));
  GgpuPlan *part = ggpu_plan_new (&plan->input);

  is_needed[image] = TRUE;
  for (int later = image; later >= GGPU_N_SOURCES; later--)
    for (int i = 0; is_needed[later] && i < ggpu_plan_step (plan, later)->n_inputs; i++)
      is_needed[ggpu_plan_step (plan, later)->inputs[i]] = TRUE;

  if (is_needed[GGPU_AUX])
    part->aux = plan->aux;
  places[GGPU_INPUT] = GGPU_INPUT;
  places[GGPU_AUX] = GGPU_AUX;
  for (int made = GGPU_N_SOURCES; made <= image; made++)
    if (is_needed[made])
      {
        GgpuStep step = *ggpu_plan_step (plan, made);

        memcpy (step.measured, measured, sizeof step.measured);
        places[made] = plan_add_moved (part, step, places);
      }
  return part;
}

static gboolean
plan_may_join (const GgpuPlan *plan)
{
  return ggpu_plan_count_sources (plan) == 1 && ggpu_plan_count_reductions (plan) == 0
         && !ggpu_plan_custom (plan);
}

/* Past a wrapped edge a later step needs this result repeated, and a grid of blocks won't repeat.
 */
static gboolean
plan_wraps_a_grid (const GgpuPlan *plan)
{
  for (int i = 0; i < plan->n_steps; i++)
    if (plan->steps[i].primitive == GGPU_PRIMITIVE_DENOISE)
      return ggpu_plan_wraps (plan);
  return FALSE;
}

GgpuPlan *
ggpu_plan_join (const GgpuPlan *first, const GgpuPlan *second)
{
  if (first->output.format != second->input.format
      || ggpu_halo_width (&first->growth) * ggpu_halo_height (&first->growth) > 1
      || !plan_may_join (first) || !plan_may_join (second) || plan_wraps_a_grid (first)
      || (first->n_steps > 0 && second->n_steps > 0
          && ggpu_plan_wraps (first) != ggpu_plan_wraps (second)))
    return NULL;

  GgpuPlan *plan = ggpu_plan_new (&first->input);

  plan->growth = second->growth;
  ggpu_plan_append (plan, first, (int[]){ GGPU_INPUT });
  ggpu_plan_append (plan, second, (int[]){ ggpu_plan_result (first) });
  return plan;
}

GgpuHalo
ggpu_plan_halo (const GgpuPlan *plan)
{
  g_autofree GgpuHalo *halos = g_new0 (GgpuHalo, ggpu_plan_count_images (plan));

  for (int image = ggpu_plan_result (plan); image >= GGPU_N_SOURCES; image--)
    {
      const GgpuStep *step = ggpu_plan_step (plan, image);

      for (int i = 0; i < step->n_inputs; i++)
        ggpu_halo_cover (&halos[step->inputs[i]], &step->halo, &halos[image]);
    }
  ggpu_halo_cover (&halos[GGPU_INPUT], &halos[GGPU_AUX], &(GgpuHalo){ 0 });
  return halos[GGPU_INPUT];
}

/* Vector operations for one pixel, beyond reading and writing it. */
static double
step_operations (const GgpuStep *step)
{
  const double most_by_fft = 300;
  int width = ggpu_halo_width (&step->halo);
  int height = ggpu_halo_height (&step->halo);

  switch (step->primitive)
    {
    case GGPU_PRIMITIVE_SEPARABLE:
      return step->rows->height * (width + height);
    case GGPU_PRIMITIVE_DENSE:
      return MIN (width * height, most_by_fft);
    case GGPU_PRIMITIVE_EXTREME:
      return step->shape->is_rectangle ? 8 : step->shape->n_chords;
    case GGPU_PRIMITIVE_DISTANCE:
      return width + height;
    case GGPU_PRIMITIVE_BILATERAL:
      return 2.0 * width * height / (step->spacing * step->spacing);
    case GGPU_PRIMITIVE_PERCENTILE:
      return 30.0 * MAX (width, height);
    case GGPU_PRIMITIVE_DENOISE:
      return 700;
    default:
      return 8;
    }
}

double
ggpu_plan_cost (const GgpuPlan *plan)
{
  const double seconds_per_operation = 0.05e-9;
  const double operations_to_move = 20;
  double operations = 0;

  for (const GgpuStep *step = plan->steps; step < plan->steps + plan->n_steps; step++)
    operations += (operations_to_move + step_operations (step)) * step->from.channels;
  return operations * seconds_per_operation;
}
