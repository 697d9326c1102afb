#include "plan/plan.h"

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
    }
}

void
ggpu_plan_unref (GgpuPlan *plan)
{
  g_atomic_rc_box_release_full (plan, plan_clear);
}

int
ggpu_plan_add (GgpuPlan *plan, const GgpuStep *step)
{
  g_assert (plan->n_steps < GGPU_PLAN_MAX_STEPS);

  if (step->weights)
    ggpu_matrix_ref (step->weights);
  if (step->rows)
    ggpu_matrix_ref (step->rows);
  if (step->columns)
    ggpu_matrix_ref (step->columns);
  if (step->shape)
    ggpu_shape_ref (step->shape);
  plan->steps[plan->n_steps] = *step;
  plan->output = step->to;
  return ++plan->n_steps;
}

static gboolean
step_reads (const GgpuStep *step, int image)
{
  return step->input == image
         || (step->primitive == GGPU_PRIMITIVE_SUBTRACT
             && (step->minuend == image || step->subtrahend == image));
}

int
ggpu_plan_last_reader (const GgpuPlan *plan, int image)
{
  for (int i = plan->n_steps - 1; i >= image; i--)
    if (step_reads (&plan->steps[i], image))
      return i;
  return plan->n_steps;
}

gboolean
ggpu_plan_wraps (const GgpuPlan *plan)
{
  return plan->n_steps > 0 && plan->steps[0].border == GGPU_BORDER_WRAP;
}

GgpuPlan *
ggpu_plan_join (const GgpuPlan *first, const GgpuPlan *second)
{
  if (first->n_steps + second->n_steps > GGPU_PLAN_MAX_STEPS
      || first->output.format != second->input.format
      || (first->n_steps > 0 && second->n_steps > 0
          && ggpu_plan_wraps (first) != ggpu_plan_wraps (second)))
    return NULL;

  GgpuPlan *plan = ggpu_plan_new (&first->input);

  for (int i = 0; i < first->n_steps; i++)
    ggpu_plan_add (plan, &first->steps[i]);
  for (int i = 0; i < second->n_steps; i++)
    {
      GgpuStep step = second->steps[i];

      step.input += first->n_steps;
      step.minuend += first->n_steps;
      step.subtrahend += first->n_steps;
      ggpu_plan_add (plan, &step);
    }
  return plan;
}

GgpuHalo
ggpu_plan_halo (const GgpuPlan *plan)
{
  GgpuHalo halos[GGPU_PLAN_MAX_STEPS + 1] = { 0 };

  for (int i = plan->n_steps - 1; i >= 0; i--)
    for (int image = 0; image <= i; image++)
      if (step_reads (&plan->steps[i], image))
        {
          const GgpuHalo *own = &plan->steps[i].halo;
          const GgpuHalo *later = &halos[i + 1];
          GgpuHalo *halo = &halos[image];

          halo->left = MAX (halo->left, own->left + later->left);
          halo->right = MAX (halo->right, own->right + later->right);
          halo->top = MAX (halo->top, own->top + later->top);
          halo->bottom = MAX (halo->bottom, own->bottom + later->bottom);
        }
  return halos[0];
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
    case GGPU_PRIMITIVE_PERCENTILE:
      return 30.0 * MAX (width, height);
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
