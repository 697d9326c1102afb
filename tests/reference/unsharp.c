#include "reference/picture.h"

static int
unsharp_reach (RefSettings settings)
{
  return (int)(4 * ref_number (settings, "sigma", 2) + 0.5);
}

static RefResult *
unsharp_filter (const RefJob *job)
{
  double sigma = ref_number (job->settings, "sigma", 2);
  double amount = ref_number (job->settings, "amount", 1);
  double threshold = ref_number (job->settings, "threshold", 0);
  gboolean is_high_pass = ref_is (job->settings, "mode", "high-pass");
  g_autoptr (RefPicture) picture
      = ref_picture_new (job, "perceptual", unsharp_reach (job->settings));
  double *result[REF_MAX_CHANNELS];

  for (int c = 0; c < picture->colors; c++)
    {
      const double *color = picture->color[c];
      const double *blurred = ref_plane_weighted_gaussian (picture, color, sigma);

      result[c] = ref_plane_new (picture);
      for (int i = 0; i < picture->size; i++)
        result[c][i] = (is_high_pass ? 0.5 : color[i])
                       + amount * ref_fade (color[i] - blurred[i], threshold);
    }

  /* The grey is rounded too, however dark the picture is. */
  if (is_high_pass)
    picture->magnitude = fmax (picture->magnitude, 0.5);
  return ref_picture_result (picture, result, REF_RESTORING_ACCURACY, NULL);
}

static double
unsharp_cost (RefSettings settings)
{
  return 4.0 * unsharp_reach (settings);
}

const RefFamily ref_family_unsharp = { "gpu-unsharp", unsharp_filter, unsharp_cost };
