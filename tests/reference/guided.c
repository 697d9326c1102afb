#include "reference/guided.h"

enum
{
  MAX_GUIDES = 3
};

/* Gauss-Jordan elimination. Column `n` is the right side, and then the solution. The matrix is
 * positive definite, so it needs no pivoting. */
static void
system_solve (double rows[MAX_GUIDES][MAX_GUIDES + 1], int n)
{
  for (int pivot = 0; pivot < n; pivot++)
    {
      for (int k = n; k >= pivot; k--)
        rows[pivot][k] /= rows[pivot][pivot];
      for (int j = 0; j < n; j++)
        for (int k = n; j != pivot && k >= pivot; k--)
          rows[j][k] -= rows[j][pivot] * rows[pivot][k];
    }
}

double *
ref_plane_guided (RefPicture *picture, const double *plane, double *const *guides, int n_guides,
                  int radius, double tolerance)
{
  const int n = n_guides;
  const double *values[MAX_GUIDES + 1] = { 0 }; /* The guides, and then the plane. */
  const double *means[MAX_GUIDES + 1];
  const double *products[MAX_GUIDES][MAX_GUIDES + 1];
  double *a[MAX_GUIDES];
  double *b = ref_plane_new (picture);

  for (int j = 0; j <= n; j++)
    {
      values[j] = j < n ? guides[j] : plane;
      means[j] = ref_plane_weighted_box (picture, values[j], radius);
    }
  for (int j = 0; j < n; j++)
    {
      a[j] = ref_plane_new (picture);
      for (int k = 0; k <= n; k++)
        products[j][k]
            = k < j ? products[k][j]
                    : ref_plane_weighted_box (
                        picture, ref_plane_multiply (picture, values[j], values[k]), radius);
    }

  for (int i = 0; i < picture->size; i++)
    {
      double rows[MAX_GUIDES][MAX_GUIDES + 1];

      for (int j = 0; j < n; j++)
        {
          for (int k = 0; k <= n; k++)
            rows[j][k] = products[j][k][i] - means[j][i] * means[k][i];

          /* Rounding can make a variance negative. */
          rows[j][j] = fmax (rows[j][j], 0);
          if (guides[j] == plane)
            rows[j][n] = rows[j][j];
          rows[j][j] += tolerance * tolerance;
        }
      system_solve (rows, n);
      b[i] = means[n][i];
      for (int j = 0; j < n; j++)
        {
          a[j][i] = rows[j][n];
          b[i] -= a[j][i] * means[j][i];
        }
    }

  double *fitted = ref_plane_box (picture, b, radius);

  for (int j = 0; j < n; j++)
    {
      const double *slope = ref_plane_box (picture, a[j], radius);

      for (int i = 0; i < picture->size; i++)
        fitted[i] += slope[i] * guides[j][i];
    }
  return fitted;
}

static RefResult *
guided_filter (const RefJob *job)
{
  int radius = (int)ref_number (job->settings, "radius", 8);
  double tolerance = ref_number (job->settings, "tolerance", 0.1);
  double detail = ref_number (job->settings, "detail", 0);
  g_autoptr (RefPicture) picture = ref_picture_new (job, "perceptual", 2 * radius);
  g_autoptr (RefPicture) guide = ref_is_operation (job->settings, "gpu-guided2")
                                     ? ref_picture_new_aux (job, "perceptual", 2 * radius)
                                     : NULL;
  double *result[REF_MAX_CHANNELS];

  g_assert_true (!guide || guide->colors <= MAX_GUIDES);
  if (guide)
    picture->weight = ref_plane_multiply (picture, picture->weight, guide->weight);
  for (int c = 0; c < picture->colors; c++)
    {
      const double *color = picture->color[c];

      result[c] = ref_plane_guided (picture, color, guide ? guide->color : &picture->color[c],
                                    guide ? guide->colors : 1, radius, tolerance);
      for (int i = 0; i < picture->size; i++)
        result[c][i] += detail * (color[i] - result[c][i]);
    }
  return ref_picture_result (picture, result, REF_RESTORING_ACCURACY, NULL);
}

static double
guided_cost (RefSettings settings)
{
  int n_boxes = ref_is_operation (settings, "gpu-guided2") ? 30 : 10;

  return n_boxes * (2 * ref_number (settings, "radius", 8) + 10);
}

const RefFamily ref_family_guided = { "gpu-guided gpu-guided2", guided_filter, guided_cost };
