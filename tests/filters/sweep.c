/* When chunks of a 24 megapixel picture turn into one request. The times are made up. */
#include "gegl/sweep.h"

static const double whole = 24e6;

static gboolean
finishes_after (int n_chunks, double pixels, double seconds)
{
  GgpuSweep sweep = { 0 };

  for (int i = 0; i < n_chunks; i++)
    ggpu_sweep_record (&sweep, pixels, seconds);
  return ggpu_sweep_should_finish (&sweep, pixels, whole);
}

static void
test_quick_chunks_are_joined (void)
{
  g_assert_true (finishes_after (1, whole / 16, 0.002));
  g_assert_true (finishes_after (6, 256 * 256, 0.0003));
}

static void
test_other_requests_stay (void)
{
  g_assert_false (finishes_after (0, whole / 16, 0));
  g_assert_false (finishes_after (3, 64 * 64, 0.00001)); /* A brush stroke. */
  g_assert_false (finishes_after (1, whole / 16, 0.1));  /* A slow node before ours. */
  g_assert_false (finishes_after (1, whole / 2, 0.005)); /* Nearly done anyway. */
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sweep/quick-chunks-are-joined", test_quick_chunks_are_joined);
  g_test_add_func ("/sweep/other-requests-stay", test_other_requests_stay);
  return g_test_run ();
}
