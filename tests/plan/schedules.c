#include "graphs.h"

static gboolean
candidate_suits (const GgpuCandidate *candidate)
{
  return ggpu_candidate_suits_block (candidate, 512);
}

/* Plays a schedule: each step runs once, reads only what is in memory or in its own fusion, and in
 * the end all is freed but the output. */
static void
schedule_play (const GgpuPlan *plan, const GgpuSchedule *schedule)
{
  int n_images = ggpu_plan_count_images (plan);
  g_autofree gboolean *is_held = g_new0 (gboolean, n_images);
  g_autofree gboolean *was_made = g_new0 (gboolean, n_images);

  is_held[GGPU_INPUT] = is_held[GGPU_AUX] = TRUE;
  for (const GgpuFusion *fusion = schedule->fusions;
       fusion < schedule->fusions + schedule->n_fusions; fusion++)
    {
      for (const int *image = fusion->images; image < fusion->images + fusion->n_steps; image++)
        {
          const GgpuStep *step = ggpu_plan_step (plan, *image);

          for (int i = 0; i < step->n_inputs; i++)
            g_assert_true (is_held[step->inputs[i]]);
          for (int i = 0; i < step->n_inputs; i++)
            if (ggpu_schedule_frees (schedule, plan, *image, i))
              {
                g_assert_true (is_held[step->inputs[i]]);
                is_held[step->inputs[i]] = FALSE;
              }
          g_assert_false (was_made[*image]);
          is_held[*image] = was_made[*image] = TRUE;
        }
      for (int i = 0; i < fusion->n_steps - 1; i++)
        g_assert_false (is_held[fusion->images[i]]);
    }
  for (int image = GGPU_N_SOURCES; image < n_images; image++)
    {
      g_assert_true (was_made[image]);
      g_assert_cmpint (is_held[image], ==, image == n_images - 1);
    }
}

static void
test_random (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  for (int trial = 0; trial < 2000; trial++)
    {
      g_autoptr (GgpuPlan) plan = plan_new_random (rand, GGPU_BORDER_CLAMP, 1 << trial % 9);
      g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_suits, NULL);

      schedule_play (plan, schedule);
    }
}

/* However long a chain is, its fusions are alike, and so its cost is linear. */
static void
test_long_chain (void)
{
  g_autoptr (GgpuPlan) plan = plan_start ();

  for (int i = 0; i < 900; i++)
    add_box (plan, ggpu_plan_result (plan), 4);

  g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_suits, NULL);

  schedule_play (plan, schedule);
  g_assert_cmpint (schedule->n_fusions, ==, 100);
  for (int i = 0; i < schedule->n_fusions; i++)
    {
      g_assert_cmpint (schedule->fusions[i].n_steps, ==, 9);
      g_assert_cmpint (schedule->fusions[i].halo.left, ==, 36);
    }
}

static int
count_fusions_of_guided (int radius)
{
  g_autoptr (GgpuPlan) plan = plan_start ();
  int means = add_box (plan, add_map (plan, GGPU_INPUT, GGPU_AUX, GGPU_BORDER_CLAMP), radius);
  int lines = add_box (plan, add_map (plan, means, means, GGPU_BORDER_CLAMP), radius);

  add_map (plan, GGPU_INPUT, lines, GGPU_BORDER_CLAMP);

  g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_suits, NULL);

  schedule_play (plan, schedule);
  return schedule->n_fusions;
}

static void
test_wide_windows (void)
{
  g_assert_cmpint (count_fusions_of_guided (8), ==, 1);
  g_assert_cmpint (count_fusions_of_guided (60), ==, 2);
  g_assert_cmpint (count_fusions_of_guided (500), ==, 5);
}

/* An image with readers in two fusions goes to memory, rather than be made twice. */
static void
test_shared_image (void)
{
  g_autoptr (GgpuPlan) plan = plan_start ();
  int shared = add_box (plan, GGPU_INPUT, 1);

  add_map (plan, shared, add_box (plan, shared, 400), GGPU_BORDER_CLAMP);

  g_autoptr (GgpuSchedule) schedule = ggpu_schedule_new (plan, candidate_suits, NULL);

  schedule_play (plan, schedule);
  g_assert_cmpint (schedule->n_fusions, ==, 3);
  g_assert_cmpint (ggpu_fusion_result (schedule->fusions), ==, shared);
}

void
add_schedule_tests (void)
{
  g_test_add_func ("/schedules/random", test_random);
  g_test_add_func ("/schedules/long-chain", test_long_chain);
  g_test_add_func ("/schedules/wide-windows", test_wide_windows);
  g_test_add_func ("/schedules/shared-image", test_shared_image);
}
