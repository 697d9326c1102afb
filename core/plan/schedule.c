#include "plan/schedule.h"

enum
{
  /* In parts of a block's side: how far later steps may reach into a fused step's result, and how
   * far the whole fusion may reach. */
  LATER_REACH_PARTS = 8,
  WHOLE_REACH_PARTS = 2,

  SEVERAL = -1,
};

/* What the steps after an image have settled. */
typedef struct
{
  int fusion; /* By its result: that of the readers or SEVERAL, and in the end the image's own. */
  int reader;
  int n_readers;
  GgpuHalo reach;

  /* For a fusion's result. */
  int n_steps;
  int index;
} Image;

static void
image_add_reader (Image *input, const Image *result, int reader, const GgpuHalo *halo)
{
  if (input->n_readers > 0 && input->reader == reader)
    return;
  input->fusion
      = input->n_readers == 0 || input->fusion == result->fusion ? result->fusion : SEVERAL;
  input->reader = reader;
  input->n_readers++;
  ggpu_halo_cover (&input->reach, halo, &result->reach);
}

/* From the last step to the first, each joins the fusion of its readers or ends a new one. */
static int
images_assign (Image *images, const GgpuPlan *plan, GgpuFusionRule rule, gconstpointer data)
{
  int n_fusions = 0;

  for (int number = ggpu_plan_result (plan); number >= GGPU_N_SOURCES; number--)
    {
      const GgpuStep *step = ggpu_plan_step (plan, number);
      Image *image = &images[number];

      if (image->n_readers == 0 || image->fusion == SEVERAL
          || !rule (&(GgpuCandidate){ plan, number, image->reader, image->n_readers, image->reach,
                                      image->fusion, images[image->fusion].n_steps, data }))
        {
          *image = (Image){ .fusion = number };
          n_fusions++;
        }
      images[image->fusion].n_steps++;
      for (int i = 0; i < step->n_inputs; i++)
        image_add_reader (&images[step->inputs[i]], image, number, &step->halo);
    }
  return n_fusions;
}

/* Fusions run in the order of their results, since all that one reads has a lower number. */
static void
schedule_list_fusions (GgpuSchedule *schedule, Image *images, const GgpuPlan *plan)
{
  const int *list = schedule->images;
  int index = 0;

  for (int number = GGPU_N_SOURCES; number < ggpu_plan_count_images (plan); number++)
    if (images[number].fusion == number)
      {
        images[number].index = index;
        schedule->fusions[index++].images = list;
        list += images[number].n_steps;
      }
  for (int number = GGPU_N_SOURCES; number < ggpu_plan_count_images (plan); number++)
    {
      GgpuFusion *fusion = &schedule->fusions[images[images[number].fusion].index];

      schedule->images[fusion->images - schedule->images + fusion->n_steps++] = number;
      ggpu_halo_cover (&fusion->halo, &ggpu_plan_step (plan, number)->halo, &images[number].reach);
    }
}

GgpuSchedule *
ggpu_schedule_new (const GgpuPlan *plan, GgpuFusionRule rule, gconstpointer data)
{
  int n_images = ggpu_plan_count_images (plan);
  g_autofree Image *images = g_new0 (Image, n_images);
  GgpuSchedule *schedule = g_new (GgpuSchedule, 1);

  schedule->n_fusions = images_assign (images, plan, rule, data);
  schedule->fusions = g_new0 (GgpuFusion, schedule->n_fusions);
  schedule->last_readers = g_new (int, n_images);
  schedule->images = g_new0 (int, plan->n_steps);
  schedule_list_fusions (schedule, images, plan);

  for (int number = 0; number < n_images; number++)
    schedule->last_readers[number] = -1;
  for (int turn = 0; turn < plan->n_steps; turn++)
    {
      const GgpuStep *step = ggpu_plan_step (plan, schedule->images[turn]);

      for (int i = 0; i < step->n_inputs; i++)
        schedule->last_readers[step->inputs[i]] = schedule->images[turn];
    }
  return schedule;
}

void
ggpu_schedule_free (GgpuSchedule *schedule)
{
  g_free (schedule->fusions);
  g_free (schedule->last_readers);
  g_free (schedule->images);
  g_free (schedule);
}

gboolean
ggpu_fusion_makes (const GgpuFusion *fusion, int image)
{
  for (int i = 0; i < fusion->n_steps; i++)
    if (fusion->images[i] == image)
      return TRUE;
  return FALSE;
}

gboolean
ggpu_schedule_frees (const GgpuSchedule *schedule, const GgpuPlan *plan, int image, int index)
{
  const int *inputs = ggpu_plan_step (plan, image)->inputs;

  for (int i = 0; i < index; i++)
    if (inputs[i] == inputs[index])
      return FALSE;
  return schedule->last_readers[inputs[index]] == image;
}

static int
halo_widest_span (const GgpuHalo *halo)
{
  return MAX (halo->left + halo->right, halo->top + halo->bottom);
}

gboolean
ggpu_candidate_suits_block (const GgpuCandidate *candidate, int side)
{
  int later = halo_widest_span (&candidate->reach);
  int own = halo_widest_span (&ggpu_plan_step (candidate->plan, candidate->image)->halo);

  /* A step with no window is cheap, and widens nothing. */
  return (own == 0 || later <= side / LATER_REACH_PARTS) && own + later <= side / WHOLE_REACH_PARTS;
}
