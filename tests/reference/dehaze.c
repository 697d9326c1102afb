/* The dark channel prior of He, Sun and Tang. */
#include "reference/guided.h"

#include <stdlib.h>
#include <string.h>

static const double accuracy = 1e-3;
static const double haze_accuracy = 0.01;
static const double least_haze = 0.01;

/* Ink darkens, so its lightness is filtered. */
static void
planes_turn_ink (const RefPicture *picture, double *const *planes)
{
  for (int c = 0; picture->tone.is_ink && c < picture->colors; c++)
    for (int i = 0; i < picture->size; i++)
      planes[c][i] = 1 - planes[c][i];
}

/* Min (the least channel of I / A). */
static double *
dark_channel (RefPicture *picture, const double *haze, int radius)
{
  double *least = ref_plane_new (picture);

  for (int i = 0; i < picture->size; i++)
    {
      least[i] = INFINITY;
      for (int c = 0; c < picture->colors; c++)
        least[i] = fmin (least[i], picture->color[c][i] / haze[c]);
    }
  return ref_plane_min (picture, least, radius);
}

static int
compare_descending (const void *a, const void *b)
{
  return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* The mean colour of the thousandth of the pixels with the highest dark channel. */
static void
haze_find (RefPicture *picture, int radius, double *haze)
{
  const double *dark = dark_channel (picture, (const double[]){ 1, 1, 1, 1 }, radius);
  double *sorted = ref_plane_new (picture);
  int n_counted = 0;
  int n_above = 0;
  int n_tied = 0;

  for (int i = 0; i < picture->size; i++)
    if (picture->weight[i] > 0)
      sorted[n_counted++] = dark[i];
  qsort (sorted, n_counted, sizeof *sorted, compare_descending);

  double wanted = fmax (1, n_counted / 1000.0);
  double threshold = sorted[(int)ceil (wanted) - 1];

  for (int i = 0; i < n_counted; i++)
    {
      n_above += sorted[i] > threshold;
      n_tied += sorted[i] == threshold;
    }
  for (int i = 0; i < picture->size; i++)
    for (int c = 0; picture->weight[i] > 0 && dark[i] >= threshold && c < picture->colors; c++)
      haze[c] += picture->color[c][i] / wanted
                 * (dark[i] > threshold ? 1 : (wanted - n_above) / n_tied);
}

/* `haze-color` as the picture's numbers, not rounded to its type. */
static void
haze_read (const RefPicture *picture, double *haze)
{
  const Babl *own = picture->job->input->format;
  g_autofree char *encoding
      = g_strconcat (babl_get_name (babl_format_get_model (own)), " float", NULL);
  g_autofree char *color = g_strconcat (
      "border-color=", ref_text (picture->job->settings, "haze-color", "white"), NULL);
  const char *const as_border[] = { "", "border=constant", color, NULL };
  double stored[REF_MAX_CHANNELS];

  ref_border_pixel (babl_format_with_space (encoding, own), as_border, stored);
  ref_tone_read (&picture->tone, stored, haze);
  for (int c = 0; picture->tone.is_ink && c < picture->colors; c++)
    haze[c] = 1 - haze[c];
}

/* The share of the scene's light that passes the haze. */
static double *
transmission_find (RefPicture *picture, const double *haze, int radius)
{
  double strength = ref_number (picture->job->settings, "strength", 0.8);
  const double *rough = ref_plane_max (picture, dark_channel (picture, haze, radius), radius);
  double *guide = ref_plane_new (picture);

  for (int c = 0; c < picture->colors; c++)
    for (int i = 0; i < picture->size; i++)
      guide[i] += picture->color[c][i] / haze[c] / picture->colors;

  double *plane = ref_plane_guided (picture, rough, &guide, 1, 4 * radius, 0.05);

  for (int i = 0; i < picture->size; i++)
    plane[i] = fmax (1 - strength * CLAMP (plane[i], 0, 1), 0.1);
  return plane;
}

/* Fills the planes of `result`. */
static void
haze_remove (RefPicture *picture, const double *haze, int radius, double *const *result)
{
  const double *transmission = transmission_find (picture, haze, radius);

  for (int c = 0; c < picture->colors; c++)
    for (int i = 0; i < picture->size; i++)
      result[c][i] = (picture->color[c][i] - haze[c]) / transmission[i] + haze[c];
}

static void
planes_new (RefPicture *picture, double **planes)
{
  for (int c = 0; c < REF_MAX_CHANNELS; c++)
    planes[c] = ref_plane_new (picture);
}

/* Adds to `errors` how far the result moves when one channel of the haze is off by its accuracy. */
static void
errors_add (RefPicture *picture, const double *haze, int channel, int radius, double *const *result,
            double *const *errors)
{
  double *moved[2][REF_MAX_CHANNELS];

  for (int up = 0; up < 2; up++)
    {
      double other[REF_MAX_CHANNELS];

      memcpy (other, haze, sizeof other);
      other[channel] = fmax (haze[channel] + (up ? haze_accuracy : -haze_accuracy), least_haze);
      planes_new (picture, moved[up]);
      haze_remove (picture, other, radius, moved[up]);
    }
  for (int c = 0; c < picture->colors; c++)
    for (int i = 0; i < picture->size; i++)
      errors[c][i]
          += fmax (fabs (moved[0][c][i] - result[c][i]), fabs (moved[1][c][i] - result[c][i]));
}

static RefResult *
dehaze_filter (const RefJob *job)
{
  int radius = (int)ref_number (job->settings, "radius", 7);
  gboolean is_automatic = !ref_is (job->settings, "auto-color", "false");
  g_autoptr (RefPicture) picture = ref_picture_new (job, "linear", 0);
  double haze[REF_MAX_CHANNELS] = { 0 };
  double *result[REF_MAX_CHANNELS];
  double *errors[REF_MAX_CHANNELS];

  planes_new (picture, result);
  planes_new (picture, errors);
  planes_turn_ink (picture, picture->color);
  if (is_automatic)
    haze_find (picture, radius, haze);
  else
    haze_read (picture, haze);
  for (int c = 0; c < picture->colors; c++)
    {
      haze[c] = fmax (haze[c], least_haze);

      /* The haze is rounded too, however dark the picture is. */
      picture->magnitude = fmax (picture->magnitude, haze[c]);
    }

  haze_remove (picture, haze, radius, result);
  for (int c = 0; is_automatic && !(job->leeway & REF_LEEWAY_EXACT_HAZE) && c < picture->colors;
       c++)
    errors_add (picture, haze, c, radius, result, errors);
  planes_turn_ink (picture, result);
  return ref_picture_result (picture, result, accuracy, errors);
}

static double
dehaze_cost (RefSettings settings)
{
  return (ref_is (settings, "auto-color", "false") ? 1 : 7)
         * (30 * ref_number (settings, "radius", 7) + 40);
}

const RefFamily ref_family_dehaze = { "gpu-dehaze", dehaze_filter, dehaze_cost };
