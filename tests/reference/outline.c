/* The outline. Its input has been extended: see extend.h. */
#include "reference/family.h"
#include "reference/taps.h"
#include "reference/tone.h"

/* The alpha of the grown shape: each visible pixel stamps a disc, and the largest alpha stays. */
static double *
shape_grow (const GgpuTestImage *input, double radius)
{
  const int width = input->extent.width;
  const int reach = (int)ceil (radius);
  double *shape = g_new0 (double, (gsize)width * input->extent.height);

  for (int i = 0; i < width * input->extent.height; i++)
    {
      double alpha = input->values[(gsize)(i + 1) * input->channels - 1];
      double start = pow (radius + 1 - fmin (alpha, 1), 2) - radius * radius;

      for (int dy = -reach; alpha >= 1.0 / 512 && dy <= reach; dy++)
        for (int dx = -reach; dx <= reach; dx++)
          {
            double *cell = &shape[i + dy * width + dx];

            *cell = fmax (*cell, fmin (radius + 1 - sqrt (dx * dx + dy * dy + start), 1));
          }
    }
  return shape;
}

/* Takes `shape`, beyond whose edges all is 0. */
static double *
shape_blur (double *shape, const GeglRectangle *extent, double sigma, gboolean vertical)
{
  g_autoptr (RefTaps) taps = ref_taps_gaussian (sigma, vertical);
  double *blurred = g_new0 (double, (gsize)extent->width * extent->height);

  for (int i = 0; i < extent->width * extent->height; i++)
    for (guint t = 0; t < taps->len; t++)
      {
        int x = i % extent->width + ref_tap (taps, t)->dx;
        int y = i / extent->width + ref_tap (taps, t)->dy;

        if (x >= 0 && y >= 0 && x < extent->width && y < extent->height)
          blurred[i] += ref_tap (taps, t)->weight * shape[y * extent->width + x];
      }
  g_free (shape);
  return blurred;
}

/* The colour times its alpha, in the working light, and its alpha. */
static void
color_read (const RefJob *job, const RefTone *tone, double *working)
{
  g_autofree char *model = g_strdup (babl_get_name (babl_format_get_model (job->input->format)));
  g_autofree char *color
      = g_strconcat ("border-color=", ref_text (job->settings, "color", "black"), NULL);
  g_autofree char *encoding = g_strconcat (model, " double", NULL);
  const char *const settings[] = { "", "border=constant", color, NULL };
  double stored[REF_MAX_CHANNELS] = { 0 };

  ref_border_pixel (babl_format_with_space (encoding, job->input->format), settings, stored);
  ref_tone_read (tone, stored, working);
}

static RefResult *
outline_filter (const RefJob *job)
{
  const GgpuTestImage *input = job->input;
  const double radius = ref_number (job->settings, "radius", 4);
  const double softness = ref_number (job->settings, "softness", 0);
  const double shape_error = REF_ACCURACY + 1e-6 * radius + (softness > 16 ? 0.001 : 0);
  const RefTone tone = ref_tone_new (input->format, job->settings, REF_ALPHA_WEIGHTED, "linear");
  RefResult *result = ref_result_new (input->format, &input->extent, job->settings);
  g_autofree double *shape
      = shape_blur (shape_blur (shape_grow (input, radius), &input->extent, softness, FALSE),
                    &input->extent, softness, TRUE);
  double color[REF_MAX_CHANNELS];

  color_read (job, &tone, color);
  for (gsize i = 0; i < ggpu_test_image_size (input); i += input->channels)
    {
      double own[REF_MAX_CHANNELS];

      ref_tone_read (&tone, input->values + i, own);

      double clear = 1 - fmin (fmax (own[tone.colors], 0), 1);

      for (int c = 0; c < input->channels; c++)
        result->ranges[i + c]
            = ref_range_around (own[c] + clear * shape[i / input->channels] * color[c],
                                REF_ACCURACY * fabs (own[c]) + clear * shape_error);
      ref_tone_write (&tone, result->ranges + i, input->values + i);
    }
  return result;
}

static double
outline_cost (RefSettings settings)
{
  double side = 2 * ref_number (settings, "radius", 4) + 8 * ref_number (settings, "softness", 0);

  return side * side;
}

const RefFamily ref_family_outline = { "gpu-outline", outline_filter, outline_cost };
