#include "reference/picture.h"

#include "reference/frame.h"

#include <float.h>

double *
ref_plane_new (RefPicture *picture)
{
  double *plane = g_new0 (double, picture->size);

  g_ptr_array_add (picture->planes, plane);
  return plane;
}

static void
picture_set_pixel (RefPicture *picture, int place, const double *stored)
{
  const RefTone *tone = &picture->tone;
  double working[REF_MAX_CHANNELS];
  double alpha = tone->colors < tone->channels ? stored[tone->colors] : 1;

  ref_tone_read (tone, stored, working);
  for (int c = 0; c < tone->channels; c++)
    if (!(fabs (working[c]) <= FLT_MAX) || alpha <= 0)
      return;
  picture->weight[place] = MIN (alpha, 1);
  for (int c = 0; c < tone->colors; c++)
    {
      picture->color[c][place] = working[c];
      picture->magnitude = fmax (picture->magnitude, fabs (working[c]));
    }
}

static RefPicture *
picture_new (const RefJob *job, const GgpuTestImage *image, const char *light, int reach)
{
  const GeglRectangle *extent = &job->input->extent;
  const GeglRectangle *own = &image->extent;
  gboolean is_constant
      = ref_is (job->settings, "border", "constant") || ref_is (job->settings, "border", "value");
  RefPicture *picture = g_new0 (RefPicture, 1);
  double outside[REF_MAX_CHANNELS] = { 0 };

  picture->margin = is_constant ? reach : 0;
  picture->width = extent->width + 2 * picture->margin;
  picture->height = extent->height + 2 * picture->margin;
  picture->size = picture->width * picture->height;
  picture->border = is_constant ? "clamp" : ref_text (job->settings, "border", "clamp");
  picture->job = job;
  picture->tone = ref_tone_new (image->format, job->settings, REF_ALPHA_KEEP, light);
  picture->colors = picture->tone.colors;
  picture->planes = g_ptr_array_new_with_free_func (g_free);
  picture->weight = ref_plane_new (picture);
  for (int c = 0; c < picture->colors; c++)
    picture->color[c] = ref_plane_new (picture);

  ref_border_pixel (image->format, job->settings, outside);
  for (int i = 0; i < picture->size; i++)
    {
      int x = extent->x - picture->margin + i % picture->width;
      int y = extent->y - picture->margin + i / picture->width;
      const double *nearest = ggpu_test_image_at (image, CLAMP (x, own->x, own->x + own->width - 1),
                                                  CLAMP (y, own->y, own->y + own->height - 1));
      gboolean is_inside = gegl_rectangle_contains (extent, GEGL_RECTANGLE (x, y, 1, 1));

      picture_set_pixel (picture, i, is_inside ? nearest : outside);
    }
  return picture;
}

RefPicture *
ref_picture_new (const RefJob *job, const char *light, int reach)
{
  return picture_new (job, job->input, light, reach);
}

RefPicture *
ref_picture_new_aux (const RefJob *job, const char *light, int reach)
{
  g_assert_nonnull (job->aux);
  return picture_new (job, job->aux, light, reach);
}

void
ref_picture_free (RefPicture *picture)
{
  g_ptr_array_unref (picture->planes);
  g_free (picture);
}

RefResult *
ref_picture_result (const RefPicture *picture, double *const *planes, double accuracy,
                    double *const *errors)
{
  const GgpuTestImage *input = picture->job->input;
  RefResult *result = ref_result_new (input->format, &input->extent, picture->job->settings);
  int width = input->extent.width;

  for (int i = 0; i < width * input->extent.height; i++)
    {
      int place = (i / width + picture->margin) * picture->width + i % width + picture->margin;
      const double *stored = input->values + (gsize)i * input->channels;
      RefRange *pixel = result->ranges + (gsize)i * input->channels;

      for (int c = 0; c < input->channels; c++)
        pixel[c] = ref_range_around (stored[c], 0);
      if (picture->weight[place] == 0)
        continue;
      for (int c = 0; c < picture->colors; c++)
        {
          g_assert_true (isfinite (planes[c][place]));
          pixel[c] = ref_range_around (planes[c][place], accuracy * picture->magnitude
                                                             + (errors ? errors[c][place] : 0));
        }
      ref_tone_write (&picture->tone, pixel, stored);
    }
  return result;
}

double *
ref_plane_multiply (RefPicture *picture, const double *a, const double *b)
{
  double *product = ref_plane_new (picture);

  for (int i = 0; i < picture->size; i++)
    product[i] = a[i] * b[i];
  return product;
}

int
ref_picture_find (const RefPicture *picture, int x, int y)
{
  return ref_border_map (picture->border, y, picture->height) * picture->width
         + ref_border_map (picture->border, x, picture->width);
}

static RefFrame
picture_frame (const RefPicture *picture, const RefTaps *taps)
{
  return ref_frame_new (GEGL_RECTANGLE (0, 0, picture->width, picture->height), picture->border,
                        taps);
}

double *
ref_plane_correlate (RefPicture *picture, const double *plane, const RefTaps *taps)
{
  g_auto (RefFrame) frame = picture_frame (picture, taps);
  double *sums = ref_plane_new (picture);

  for (int y = 0; y < picture->height; y++)
    for (guint t = 0; t < taps->len; t++)
      {
        const RefTap tap = *ref_tap (taps, t);
        const double *row = plane + frame.rows[frame.reach + y + tap.dy] * picture->width;
        const int *columns = frame.columns + frame.reach + tap.dx;

        for (int x = 0; x < picture->width; x++)
          sums[y * picture->width + x] += tap.weight * row[columns[x]];
      }
  return sums;
}

static double *
plane_correlate_twice (RefPicture *picture, const double *plane, const RefTaps *across,
                       const RefTaps *down)
{
  double *rows = ref_plane_correlate (picture, plane, across);
  double *sums = ref_plane_correlate (picture, rows, down);

  g_ptr_array_remove_fast (picture->planes, rows);
  return sums;
}

static double *
plane_weighted_mean (RefPicture *picture, const double *plane, const RefTaps *across,
                     const RefTaps *down)
{
  double *weighted = ref_plane_multiply (picture, plane, picture->weight);
  double *weights = plane_correlate_twice (picture, picture->weight, across, down);
  double *mean = plane_correlate_twice (picture, weighted, across, down);

  for (int i = 0; i < picture->size; i++)
    mean[i] = weights[i] > 0 ? mean[i] / weights[i] : 0;
  g_ptr_array_remove_fast (picture->planes, weighted);
  g_ptr_array_remove_fast (picture->planes, weights);
  return mean;
}

double *
ref_plane_box (RefPicture *picture, const double *plane, int radius)
{
  g_autoptr (RefTaps) across = ref_taps_box (radius, FALSE);
  g_autoptr (RefTaps) down = ref_taps_box (radius, TRUE);

  return plane_correlate_twice (picture, plane, across, down);
}

double *
ref_plane_weighted_box (RefPicture *picture, const double *plane, int radius)
{
  g_autoptr (RefTaps) across = ref_taps_box (radius, FALSE);
  g_autoptr (RefTaps) down = ref_taps_box (radius, TRUE);

  return plane_weighted_mean (picture, plane, across, down);
}

double *
ref_plane_weighted_gaussian (RefPicture *picture, const double *plane, double sigma)
{
  g_autoptr (RefTaps) across = ref_taps_gaussian (sigma, FALSE);
  g_autoptr (RefTaps) down = ref_taps_gaussian (sigma, TRUE);

  return plane_weighted_mean (picture, plane, across, down);
}

/* The least of `sign` times each value, as rows and then as columns. */
static double *
plane_extreme (RefPicture *picture, const double *plane, int radius, int sign)
{
  double *least = ref_plane_new (picture);

  for (int i = 0; i < picture->size; i++)
    least[i] = picture->weight[i] > 0 ? sign * plane[i] : INFINITY;
  for (int vertical = 0; vertical < 2; vertical++)
    {
      g_autoptr (RefTaps) taps = ref_taps_box (radius, vertical);
      g_auto (RefFrame) frame = picture_frame (picture, taps);
      const double *before = least;

      least = ref_plane_new (picture);
      for (int i = 0; i < picture->size; i++)
        {
          int x = i % picture->width;
          int y = i / picture->width;

          least[i] = INFINITY;
          for (guint t = 0; t < taps->len; t++)
            least[i] = MIN (least[i], before[ref_frame_find (&frame, x, y, ref_tap (taps, t))]);
        }
    }
  for (int i = 0; i < picture->size; i++)
    least[i] = isinf (least[i]) ? 0 : sign * least[i];
  return least;
}

double *
ref_plane_min (RefPicture *picture, const double *plane, int radius)
{
  return plane_extreme (picture, plane, radius, 1);
}

double *
ref_plane_max (RefPicture *picture, const double *plane, int radius)
{
  return plane_extreme (picture, plane, radius, -1);
}
