/* A schedule: which steps of a plan run together, and when an image's memory is free again.
 *
 * Steps that run together are a fusion. Only its last step's result goes to memory; the images
 * between stay in a processor's cache, or in a GPU's registers. A schedule never changes a result,
 * beyond rounding. */
#pragma once

#include "plan/plan.h"

typedef struct
{
  int n_steps;
  const int *images; /* The results of its steps, in rising order. */
  GgpuHalo halo;     /* How far its result reaches into the images that it reads. */
} GgpuFusion;

static inline int
ggpu_fusion_result (const GgpuFusion *fusion)
{
  return fusion->images[fusion->n_steps - 1];
}

gboolean ggpu_fusion_makes (const GgpuFusion *fusion, int image);

typedef struct
{
  int n_fusions;
  GgpuFusion *fusions; /* In the order in which they run. */
  int *last_readers;   /* By image: the result of the last step to read it; -1 if none does. */
  int *images;         /* The fusions' lists. */
} GgpuSchedule;

/* A step that could join a fusion, since the fusion has all the readers of its result. */
typedef struct
{
  const GgpuPlan *plan;
  int image;      /* Its result. */
  int reader;     /* The result of a step that reads it, */
  int n_readers;  /* and how many do. */
  GgpuHalo reach; /* How far the fusion's result reaches into the image. */

  /* The fusion so far, which grows backwards. */
  int result;
  int n_steps;

  gconstpointer data; /* The rule's own. */
} GgpuCandidate;

/* A back end's rule: whether the candidate joins. */
typedef gboolean (*GgpuFusionRule) (const GgpuCandidate *candidate);

/* A pure function of a plan with at least one step. No step is computed twice. */
GgpuSchedule *ggpu_schedule_new (const GgpuPlan *plan, GgpuFusionRule rule, gconstpointer data);
void ggpu_schedule_free (GgpuSchedule *schedule);

/* Whether input `index` of the step that makes `image` is needed no more after that step. An image
 * that the step reads twice counts once. */
gboolean ggpu_schedule_frees (const GgpuSchedule *schedule, const GgpuPlan *plan, int image,
                              int index);

/* The rule for working in blocks of about this side. A fused step makes a block with all that later
 * steps read round it, and so repeats some of its neighbours' work. It joins while that costs less
 * than a trip through memory. */
gboolean ggpu_candidate_suits_block (const GgpuCandidate *candidate, int side);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuSchedule, ggpu_schedule_free)
