/* A plan: the steps that make a filter's output from its input, whatever the rectangle. */
#pragma once

#include "plan/step.h"

enum
{
  GGPU_PLAN_MAX_STEPS = 32
};

/* Reference-counted, and never changed once its planner has returned it. The last step's result is
 * the output. A plan with no steps copies its input. */
typedef struct
{
  GgpuPixel input;
  GgpuPixel output;
  int n_steps;
  GgpuStep steps[GGPU_PLAN_MAX_STEPS];
} GgpuPlan;

GgpuPlan *ggpu_plan_new (const GgpuPixel *input);
GgpuPlan *ggpu_plan_ref (const GgpuPlan *plan);
void ggpu_plan_unref (GgpuPlan *plan);

/* Appends a copy of `step`, with references of its own, and returns the number of its result. */
int ggpu_plan_add (GgpuPlan *plan, const GgpuStep *step);

/* The last step that reads an image, as an index into `steps`; `n_steps` for the output. */
int ggpu_plan_last_reader (const GgpuPlan *plan, int image);

/* Whether the border is GGPU_BORDER_WRAP. The steps of a plan agree on that. */
gboolean ggpu_plan_wraps (const GgpuPlan *plan);

/* One plan that runs `second` on the output of `first`, or NULL if they can't be joined: they are
 * too long, their formats differ, or one wraps round the edges and the other does not. */
GgpuPlan *ggpu_plan_join (const GgpuPlan *first, const GgpuPlan *second);

/* How far the output reaches into the input, through all steps. */
GgpuHalo ggpu_plan_halo (const GgpuPlan *plan);

/* A rough guess at the seconds that one processor core needs for one pixel. */
double ggpu_plan_cost (const GgpuPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuPlan, ggpu_plan_unref)
