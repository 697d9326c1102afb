#include "reference/picture.h"

static int
bilateral_reach (RefSettings settings)
{
  return (int)floor (2 * ref_number (settings, "sigma", 3) + 0.5);
}

/* Above sigma 8 the taps lie on a lattice. */
static int
bilateral_spacing (RefSettings settings)
{
  return MAX ((int)ceil (ref_number (settings, "sigma", 3) / 8), 1);
}

static RefTaps *
taps_new (RefSettings settings)
{
  const double sigma = ref_number (settings, "sigma", 3);
  const int reach = bilateral_reach (settings);
  const int spacing = bilateral_spacing (settings);
  RefTaps *taps = g_array_new (FALSE, FALSE, sizeof (RefTap));

  for (int dy = -reach; dy <= reach; dy++)
    for (int dx = -reach; dx <= reach; dx++)
      if (hypot (dx, dy) <= reach && dx % spacing == 0 && dy % spacing == 0)
        {
          RefTap tap = { dx, dy, dx || dy ? exp (-0.5 * pow (hypot (dx, dy) / sigma, 2)) : 1 };

          g_array_append_val (taps, tap);
        }
  return taps;
}

static double
pixels_likeness (const RefPicture *picture, int a, int b, double tolerance)
{
  double difference = 0;

  for (int c = 0; c < picture->colors; c++)
    difference += fabs (picture->color[c][a] - picture->color[c][b]) / picture->colors;
  return difference == 0 ? 1 : exp (-0.5 * pow (difference / tolerance, 2));
}

static RefResult *
bilateral_filter (const RefJob *job)
{
  const double tolerance = ref_number (job->settings, "tolerance", 0.1);
  g_autoptr (RefTaps) taps = taps_new (job->settings);
  g_autoptr (RefPicture) picture = ref_picture_new (job, "perceptual", 1);
  double *result[REF_MAX_CHANNELS];

  for (int c = 0; c < picture->colors; c++)
    result[c] = ref_plane_new (picture);
  for (int i = 0; i < picture->size; i++)
    {
      double total = 0;

      for (guint t = 0; t < taps->len; t++)
        {
          const RefTap *tap = ref_tap (taps, t);
          int other = ref_picture_find (picture, i % picture->width + tap->dx,
                                        i / picture->width + tap->dy);
          double weight = tap->weight * picture->weight[other]
                          * pixels_likeness (picture, i, other, tolerance);

          total += weight;
          for (int c = 0; c < picture->colors; c++)
            result[c][i] += weight * picture->color[c][other];
        }
      for (int c = 0; c < picture->colors; c++)
        result[c][i] /= total;
    }
  return ref_picture_result (picture, result, REF_RESTORING_ACCURACY, NULL);
}

static double
bilateral_cost (RefSettings settings)
{
  return 20 * pow ((double)bilateral_reach (settings) / bilateral_spacing (settings), 2);
}

const RefFamily ref_family_bilateral = { "gpu-bilateral", bilateral_filter, bilateral_cost };
