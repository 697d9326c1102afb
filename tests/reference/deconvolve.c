#include "reference/picture.h"
#include "reference/psf.h"

#define ACCURACY 1e-3

/* The point spread function, as the offsets at which a point's light arrives. A Gaussian is two of
 * them, one after the other. */
typedef struct
{
  RefTaps *parts[2];
  int reach;
} Psf;

static void
psf_clear (Psf *psf)
{
  g_clear_pointer (&psf->parts[0], g_array_unref);
  g_clear_pointer (&psf->parts[1], g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Psf, psf_clear)

static RefTaps *
taps_new (RefSettings settings)
{
  const double size = ref_number (settings, "size", 1);

  if (ref_is (settings, "psf", "disc"))
    return ref_taps_aperture (size, 0, 0);
  if (ref_is (settings, "psf", "motion"))
    return ref_taps_line (size, ref_number (settings, "angle", 0));

  g_autofree char *kernel
      = g_strconcat ("kernel=", ref_text (settings, "kernel", "1 2 1;2 4 2;1 2 1"), NULL);
  RefTaps *taps = ref_taps_kernel ((const char *const[]){ "gpu-filter2d", kernel, NULL });

  for (guint i = taps->len; i-- > 0;)
    if (ref_tap (taps, i)->weight < 0)
      g_array_remove_index_fast (taps, i);

  double sum = ref_taps_sum (taps);

  for (guint i = 0; i < taps->len; i++)
    g_array_index (taps, RefTap, i).weight /= sum;
  return taps;
}

static Psf
psf_new (RefSettings settings)
{
  Psf psf = { { NULL, NULL }, 0 };

  if (g_str_equal (ref_text (settings, "psf", "gaussian"), "gaussian"))
    for (int i = 0; i < 2; i++)
      psf.parts[i] = ref_taps_gaussian (ref_number (settings, "size", 1), i);
  else
    psf.parts[0] = taps_new (settings);
  for (guint i = 0; i < psf.parts[0]->len; i++)
    psf.reach = MAX (
        psf.reach, MAX (ABS (ref_tap (psf.parts[0], i)->dx), ABS (ref_tap (psf.parts[0], i)->dy)));
  return psf;
}

/* Fills the margin of a constant border with `value`, or if that is NaN with the nearest pixel. */
static void
plane_set_margin (const RefPicture *picture, double *plane, double value)
{
  const int margin = picture->margin;

  for (int i = 0; i < picture->size; i++)
    {
      int nearest
          = CLAMP (i / picture->width, margin, picture->height - margin - 1) * picture->width
            + CLAMP (i % picture->width, margin, picture->width - margin - 1);

      if (nearest != i)
        plane[i] = isnan (value) ? plane[nearest] : value;
    }
}

/* Turns the function by 180 degrees, and then correlates with it. */
static double *
psf_turn_and_apply (Psf *psf, RefPicture *picture, double *plane, double outside)
{
  plane_set_margin (picture, plane, outside);
  for (int i = 0; i < 2 && psf->parts[i]; i++)
    {
      ref_taps_reflect (psf->parts[i]);
      plane = ref_plane_correlate (picture, plane, psf->parts[i]);
    }
  return plane;
}

/* `outside` is the scene beyond a constant border. */
static double *
plane_deconvolve (RefPicture *picture, Psf *psf, const double *color, double outside)
{
  const RefSettings settings = picture->job->settings;
  const double damping = ref_number (settings, "damping", 0);
  double *estimate = ref_plane_weighted_box (picture, color, psf->reach);

  for (int i = 0; i < picture->size; i++)
    estimate[i] = fmax (picture->weight[i] > 0 ? color[i] : estimate[i], 0);
  for (int left = (int)ref_number (settings, "iterations", 20); left > 0; left--)
    {
      const guint n_planes = picture->planes->len;
      double *ratio = psf_turn_and_apply (psf, picture, estimate, outside);

      for (int i = 0; i < picture->size; i++)
        {
          double blurred = ratio[i];
          double change = ref_fade (fmax (color[i], 0) - blurred, damping) / blurred;

          ratio[i] = picture->weight[i] > 0 && blurred > 0 ? CLAMP (1 + change, 0, 1000) : 1;
        }

      const double *factor = psf_turn_and_apply (psf, picture, ratio, 1);

      for (int i = 0; i < picture->size; i++)
        estimate[i] *= factor[i];
      g_ptr_array_set_size (picture->planes, (int)n_planes);
    }
  return estimate;
}

static RefResult *
deconvolve_filter (const RefJob *job)
{
  g_auto (Psf) psf = psf_new (job->settings);
  g_autoptr (RefPicture) picture = ref_picture_new (job, "linear", psf.reach);
  const gboolean is_outside_seen = picture->weight[0] > 0;
  double *result[REF_MAX_CHANNELS];

  plane_set_margin (picture, picture->weight, NAN);
  for (int c = 0; c < picture->colors; c++)
    {
      double outside = is_outside_seen ? fmax (picture->color[c][0], 0) : NAN;

      plane_set_margin (picture, picture->color[c], NAN);
      result[c] = plane_deconvolve (picture, &psf, picture->color[c], outside);
    }
  return ref_picture_result (picture, result, ACCURACY, NULL);
}

static double
deconvolve_cost (RefSettings settings)
{
  g_auto (Psf) psf = psf_new (settings);

  return 2 * ref_number (settings, "iterations", 20)
         * (psf.parts[0]->len * (psf.parts[1] ? 2 : 1) + 20);
}

const RefFamily ref_family_deconvolve = { "gpu-deconvolve", deconvolve_filter, deconvolve_cost };
