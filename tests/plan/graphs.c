#include "graphs.h"

static const double no_numbers[GGPU_FORMULA_NUMBERS];

GgpuPlan *
plan_start (void)
{
  const GgpuPixel floats = ggpu_pixel_floats (1);
  GgpuPlan *plan = ggpu_plan_new (&floats);

  plan->aux = floats;
  return plan;
}

int
add_window (GgpuPlan *plan, int input, GgpuHalo halo, GgpuBorder border)
{
  GgpuStep step = ggpu_step_on_floats (input, 1);

  step.primitive = GGPU_PRIMITIVE_BOX;
  step.halo = halo;
  step.border = border;
  return ggpu_plan_add (plan, &step);
}

int
add_box (GgpuPlan *plan, int input, int radius)
{
  return add_window (plan, input, (GgpuHalo){ radius, radius, radius, radius }, GGPU_BORDER_CLAMP);
}

int
add_map (GgpuPlan *plan, int first, int second, GgpuBorder border)
{
  static const GgpuFormula formula = { "any" };
  GgpuStep step = ggpu_step_on_floats (first, 1);

  step.primitive = GGPU_PRIMITIVE_MAP;
  step.formula = &formula;
  step.border = border;
  step.inputs[step.n_inputs++] = second;
  return ggpu_plan_add (plan, &step);
}

int
add_reduction (GgpuPlan *plan, int input, gboolean is_sampled)
{
  static const GgpuReduction reductions[] = { { GGPU_REDUCE_SUM }, { GGPU_REDUCE_SUM, TRUE } };
  GgpuStep step = ggpu_step_on_floats (input, 1);

  step.primitive = GGPU_PRIMITIVE_REDUCE;
  step.reduction = &reductions[is_sampled];
  return ggpu_plan_add (plan, &step);
}

GgpuPlan *
plan_new_random (GRand *rand, GgpuBorder border, int most_reach)
{
  g_autoptr (GgpuPlan) plan = plan_start ();

  for (int left = g_rand_int_range (rand, 1, 14); left > 0; left--)
    {
      int n_images = ggpu_plan_count_images (plan);
      int recent = g_rand_int_range (rand, MAX (n_images - 2, 0), n_images);
      int sides[4];

      for (int i = 0; i < 4; i++)
        sides[i] = g_rand_int_range (rand, 0, most_reach + 1);
      if (g_rand_boolean (rand))
        add_map (plan, recent, g_rand_int_range (rand, 0, n_images), border);
      else
        add_window (plan, recent, (GgpuHalo){ sides[0], sides[1], sides[2], sides[3] }, border);
    }
  return ggpu_plan_extract (plan, ggpu_plan_result (plan), no_numbers);
}

static void
test_extract (void)
{
  const double measured[GGPU_FORMULA_NUMBERS] = { 7 };
  g_autoptr (GgpuPlan) plan = plan_start ();

  add_reduction (plan, add_box (plan, GGPU_AUX, 9), FALSE);
  add_map (plan, GGPU_INPUT, add_box (plan, GGPU_INPUT, 2), GGPU_BORDER_CLAMP);

  g_autoptr (GgpuPlan) rest = ggpu_plan_extract (plan, ggpu_plan_result (plan), measured);

  g_assert_cmpint (rest->n_steps, ==, 2);
  g_assert_cmpint (ggpu_plan_count_sources (rest), ==, 1);
  g_assert_cmpint (rest->steps[0].halo.left, ==, 2);
  g_assert_cmpint (rest->steps[1].inputs[0], ==, GGPU_INPUT);
  g_assert_cmpint (rest->steps[1].inputs[1], ==, GGPU_N_SOURCES);
  g_assert_cmpfloat (rest->steps[1].measured[0], ==, 7);
}

static void
test_join (void)
{
  const GgpuPixel floats = ggpu_pixel_floats (1);
  g_autoptr (GgpuPlan) one = ggpu_plan_new (&floats);
  g_autoptr (GgpuPlan) with_aux = plan_start ();

  add_map (one, GGPU_INPUT, add_box (one, GGPU_INPUT, 3), GGPU_BORDER_CLAMP);
  add_box (with_aux, GGPU_AUX, 1);
  g_assert_null (ggpu_plan_join (one, with_aux));

  g_autoptr (GgpuPlan) all = ggpu_plan_ref (one);

  for (int i = 1; i < 100; i++)
    {
      g_autoptr (GgpuPlan) before = all;

      all = ggpu_plan_join (before, one);
    }
  g_assert_cmpint (all->n_steps, ==, 200);
  g_assert_cmpint (all->steps[199].inputs[0], ==, ggpu_plan_result (all) - 2);
  g_assert_cmpint (all->steps[199].inputs[1], ==, ggpu_plan_result (all) - 1);
  g_assert_cmpint (ggpu_plan_halo (all).bottom, ==, 300);
}

static GgpuPlan *
plan_new_measuring (double before, int radius_after)
{
  GgpuPlan *plan = plan_start ();
  int measured = add_map (plan, GGPU_INPUT, GGPU_INPUT, GGPU_BORDER_CLAMP);

  plan->steps[0].numbers[0] = before;
  add_reduction (plan, measured, FALSE);
  add_box (plan, GGPU_INPUT, radius_after);
  return plan;
}

static void
test_measure_alike (void)
{
  g_autoptr (GgpuPlan) plan = plan_new_measuring (1, 5);
  g_autoptr (GgpuPlan) differs_after = plan_new_measuring (1, 6);
  g_autoptr (GgpuPlan) differs_before = plan_new_measuring (2, 5);

  g_assert_true (ggpu_plans_measure_alike (plan, differs_after));
  g_assert_false (ggpu_plans_measure_alike (plan, differs_before));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  babl_init ();
  g_test_add_func ("/plans/extract", test_extract);
  g_test_add_func ("/plans/join", test_join);
  g_test_add_func ("/plans/measure-alike", test_measure_alike);
  add_region_tests ();
  add_schedule_tests ();
  return g_test_run ();
}
