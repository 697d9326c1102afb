/* The filters that are one window: the rank filters of rank.c and the linear ones of linear.c. */
#include "reference/family.h"
#include "reference/taps.h"
#include "reference/tone.h"

static gboolean
settings_are_rank (RefSettings settings)
{
  static const char *const ranks[] = { "gpu-min", "gpu-max", "gpu-median", "gpu-morphology", NULL };

  return g_strv_contains (ranks, settings[0]);
}

/* Then not even a hidden colour changes. */
static gboolean
settings_change_nothing (RefSettings settings, const Babl *format)
{
  g_autoptr (RefTaps) window = NULL;

  if (ref_is (settings, "alpha", "only") && !babl_format_has_alpha (format))
    return TRUE;
  if (!settings_are_rank (settings))
    return (ref_is_operation (settings, "gpu-boxblur")
            || ref_is_operation (settings, "gpu-gaussian"))
           && ref_cost_linear (settings) == 2; /* One tap in each pass. */
  if (ref_is (settings, "mode", "gradient")
      || g_str_has_suffix (ref_text (settings, "mode", ""), "hat"))
    return FALSE;
  window = ref_taps_window (settings);
  return window->len == 1 && ref_tap (window, 0)->dx == 0 && ref_tap (window, 0)->dy == 0;
}

static RefResult *
basic_filter (const RefJob *job)
{
  const GgpuTestImage *input = job->input;
  RefResult *result = ref_result_new (input->format, &input->extent, job->settings);

  if (settings_change_nothing (job->settings, input->format))
    for (gsize i = 0; i < ggpu_test_image_size (input); i++)
      result->ranges[i] = ref_range_around (input->values[i], 0);
  else if (settings_are_rank (job->settings))
    ref_filter_rank (input, job->settings, result);
  else
    ref_filter_linear (input, job->settings, job->leeway, result);
  return result;
}

static double
basic_cost (RefSettings settings)
{
  g_autoptr (RefTaps) window = NULL;

  if (!settings_are_rank (settings))
    return ref_cost_linear (settings);
  window = ref_taps_window (settings);
  return window->len
         * (ref_is_operation (settings, "gpu-median")       ? 4
            : ref_is_operation (settings, "gpu-morphology") ? 2
                                                            : 1);
}

const RefFamily ref_family_basic = {
  "gpu-min gpu-max gpu-morphology gpu-median gpu-boxblur gpu-gaussian gpu-filter2d gpu-laplacian "
  "gpu-sobel",
  basic_filter,
  basic_cost,
};
