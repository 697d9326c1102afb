/* A plan: the steps that make a filter's output from its sources, whatever the rectangle.
 *
 * It is a graph of images, which have numbers: first the two sources, then the result of each step
 * in turn. A step reads only images with lower numbers than its result's. */
#pragma once

#include "plan/step.h"

enum
{
  GGPU_INPUT,
  GGPU_AUX, /* It has the input's bounds. */
  GGPU_N_SOURCES,
};

/* Reference-counted, and never changed once its planner has returned it. The last step's result is
 * the output. A plan with no steps copies its input. */
typedef struct
{
  GgpuPixel input;
  GgpuPixel aux; /* Its format is NULL in a plan with one source. */
  GgpuPixel output;
  GgpuHalo growth; /* How far the output passes the input's bounds. */
  int n_steps;
  GgpuStep *steps;
} GgpuPlan;

GgpuPlan *ggpu_plan_new (const GgpuPixel *input);
GgpuPlan *ggpu_plan_ref (const GgpuPlan *plan);
void ggpu_plan_unref (GgpuPlan *plan);

/* Appends a copy of `step`, with references of its own, and returns the number of its result. */
int ggpu_plan_add (GgpuPlan *plan, const GgpuStep *step);

/* Appends all steps of `other`, whose sources are the images with the numbers `sources`. */
void ggpu_plan_append (GgpuPlan *plan, const GgpuPlan *other, const int *sources);

static inline int
ggpu_plan_count_images (const GgpuPlan *plan)
{
  return GGPU_N_SOURCES + plan->n_steps;
}

static inline int
ggpu_plan_count_sources (const GgpuPlan *plan)
{
  return plan->aux.format ? 2 : 1;
}

/* The number of the output. */
static inline int
ggpu_plan_result (const GgpuPlan *plan)
{
  return plan->n_steps > 0 ? ggpu_plan_count_images (plan) - 1 : GGPU_INPUT;
}

/* The step that makes an image which is no source. */
static inline const GgpuStep *
ggpu_plan_step (const GgpuPlan *plan, int image)
{
  return &plan->steps[image - GGPU_N_SOURCES];
}

const GgpuPixel *ggpu_plan_pixel (const GgpuPlan *plan, int image);

/* That of its only step, or NULL. */
static inline GgpuCustom *
ggpu_plan_custom (const GgpuPlan *plan)
{
  return plan->n_steps > 0 ? plan->steps[0].custom : NULL;
}

/* Whether it can only make the whole picture at once. */
static inline gboolean
ggpu_plan_is_whole (const GgpuPlan *plan)
{
  return ggpu_plan_custom (plan) && ggpu_plan_custom (plan)->is_whole;
}

/* Whether the border is GGPU_BORDER_WRAP. The steps of a plan agree on that. */
gboolean ggpu_plan_wraps (const GgpuPlan *plan);

/* How many reductions it has, and how many of those need the whole picture. */
int ggpu_plan_count_reductions (const GgpuPlan *plan);
int ggpu_plan_count_whole_reductions (const GgpuPlan *plan);

/* Whether the reductions of two plans find the same in any picture. */
gboolean ggpu_plans_measure_alike (const GgpuPlan *a, const GgpuPlan *b);

/* A plan of only the steps that lead to `image`, with these measured numbers. */
GgpuPlan *ggpu_plan_extract (const GgpuPlan *plan, int image, const double *measured);

/* One plan that runs `second` on the output of `first`, or NULL if they can't be joined: their
 * formats differ, the first grows, one wraps round the edges and the other does not, or one has a
 * second source, a reduction or a custom step. */
GgpuPlan *ggpu_plan_join (const GgpuPlan *first, const GgpuPlan *second);

/* How far the output reaches into the sources, through all steps. */
GgpuHalo ggpu_plan_halo (const GgpuPlan *plan);

/* A rough guess at the seconds that one processor core needs for one pixel. */
double ggpu_plan_cost (const GgpuPlan *plan);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuPlan, ggpu_plan_unref)
