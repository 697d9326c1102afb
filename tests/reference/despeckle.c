#include "reference/picture.h"

#include <stdlib.h>

static int
doubles_compare (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Of the pixels that have weight; the higher of two in the middle. */
static double *
plane_median (RefPicture *picture, const double *plane, int radius)
{
  g_autofree double *values = g_new (double, (gsize)(2 * radius + 1) * (2 * radius + 1));
  double *median = ref_plane_new (picture);

  for (int i = 0; i < picture->size; i++)
    {
      int count = 0;

      for (int dy = -radius; dy <= radius; dy++)
        for (int dx = -radius; dx <= radius; dx++)
          {
            int other
                = ref_picture_find (picture, i % picture->width + dx, i / picture->width + dy);

            if (picture->weight[other] > 0)
              values[count++] = plane[other];
          }
      qsort (values, count, sizeof *values, doubles_compare);
      median[i] = count > 0 ? values[count / 2] : 0;
    }
  return median;
}

static RefResult *
despeckle_filter (const RefJob *job)
{
  const int radius = (int)ref_number (job->settings, "radius", 1);
  const double threshold = ref_number (job->settings, "threshold", 0.1);
  g_autoptr (RefPicture) picture = ref_picture_new (job, "perceptual", 1);
  double *result[REF_MAX_CHANNELS];
  double *errors[REF_MAX_CHANNELS];

  for (int c = 0; c < picture->colors; c++)
    {
      const double *median = plane_median (picture, picture->color[c], radius);

      result[c] = ref_plane_new (picture);
      errors[c] = ref_plane_new (picture);
      for (int i = 0; i < picture->size; i++)
        {
          double value = picture->color[c][i];
          double distance = fabs (value - median[i]);
          gboolean is_light = (value > median[i]) != picture->tone.is_ink;
          gboolean is_spared = ref_is (job->settings, "specks", is_light ? "dark" : "light");

          result[c][i] = distance > threshold && !is_spared ? median[i] : value;

          /* So near the threshold, rounding decides. */
          if (!is_spared && fabs (distance - threshold) <= 2 * REF_ACCURACY * picture->magnitude)
            errors[c][i] = distance;
        }
    }
  return ref_picture_result (picture, result, REF_RESTORING_ACCURACY, errors);
}

static double
despeckle_cost (RefSettings settings)
{
  return 20 * pow (2 * ref_number (settings, "radius", 1) + 1, 2);
}

const RefFamily ref_family_despeckle = { "gpu-despeckle", despeckle_filter, despeckle_cost };
