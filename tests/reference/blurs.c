/* Motion blur and lens blur. */
#include "reference/family.h"
#include "reference/frame.h"
#include "reference/psf.h"
#include "reference/tone.h"

/* Of a block's largest value: the rounding of an FFT in doubles, times the heaviest highlight. */
#define DOUBLE_FFT_ACCURACY 1e-11

typedef struct
{
  double values[REF_MAX_CHANNELS]; /* The numbers that are filtered. */
  double magnitudes[REF_MAX_CHANNELS];
  double count; /* How many times it counts in the colour's mean. */
} Source;

typedef struct
{
  const RefJob *job;
  RefTone tone;
  double highlights;
  RefTaps *taps;
  RefFrame frame;
  Source *sources; /* The last is the border's. */
  double block;    /* The largest finite magnitude, if an FFT may spread its rounding. */
} Blur;

static double
brightness (const RefTone *tone, const double *straight)
{
  double light[4] = { 0, 0, 0, 1 };

  for (int c = 0; c < tone->colors; c++)
    light[c] = tone->is_ink ? 1 - straight[c] : straight[c];
  return fmax (0, fmax (light[0], fmax (light[1], light[2]))) * light[3];
}

static Source
source_new (const Blur *blur, const double *stored)
{
  const double threshold = ref_number (blur->job->settings, "threshold", 0.9);
  const int colors = blur->tone.colors;
  const gboolean is_weighted = blur->tone.alpha == REF_ALPHA_WEIGHTED;
  const gboolean is_multiplied
      = is_weighted || (blur->tone.alpha == REF_ALPHA_SEPARATE && blur->tone.reads_premultiplied);
  double straight[REF_MAX_CHANNELS] = { 0 };
  Source source = { 0 };

  ref_tone_read (&blur->tone, stored, source.values);
  for (int c = 0; c < blur->tone.channels; c++)
    {
      straight[c] = source.values[c] / (is_multiplied && c < colors ? stored[colors] : 1);
      source.magnitudes[c]
          = fabs (is_weighted && blur->highlights ? straight[c] : source.values[c]);
    }

  double excess = (brightness (&blur->tone, straight) - threshold) / (1 - threshold);

  source.count = pow (2, 10 * blur->highlights * fmin (fmax (excess, 0), 1));
  return source;
}

static void
blur_read (Blur *blur)
{
  const GgpuTestImage *input = blur->job->input;
  const gsize n_pixels = ggpu_test_image_size (input) / input->channels;
  double border[REF_MAX_CHANNELS] = { 0 };

  ref_border_pixel (input->format, blur->job->settings, border);
  blur->sources = g_new (Source, n_pixels + 1);
  for (gsize i = 0; i <= n_pixels; i++)
    {
      blur->sources[i]
          = source_new (blur, i < n_pixels ? input->values + i * input->channels : border);
      for (int c = 0; c < input->channels; c++)
        if (blur->job->leeway & REF_LEEWAY_BLOCK_MAGNITUDE && isfinite (blur->sources[i].values[c]))
          blur->block = fmax (blur->block, blur->sources[i].magnitudes[c]);
    }
}

static void
blur_pixel (const Blur *blur, int x, int y, RefRange *pixel)
{
  const int colors = blur->tone.colors;
  const gboolean is_weighted = blur->tone.alpha == REF_ALPHA_WEIGHTED;
  Source sum = { 0 };

  for (guint t = 0; t < blur->taps->len; t++)
    {
      const RefTap *tap = ref_tap (blur->taps, t);
      const Source *source = &blur->sources[ref_frame_find (&blur->frame, x, y, tap)];

      for (int c = 0; c < blur->tone.channels; c++)
        {
          sum.values[c] += tap->weight * source->values[c] * (c < colors ? source->count : 1);
          if (source->magnitudes[c] > sum.magnitudes[c])
            sum.magnitudes[c] = source->magnitudes[c];
        }
      sum.count += tap->weight * source->count * (is_weighted ? source->values[colors] : 1);
    }
  for (int c = 0; c < blur->tone.channels; c++)
    {
      double value = sum.values[c];
      double error = REF_ACCURACY * fmax (sum.magnitudes[c], blur->block);

      /* Highlights add nothing to the error, however heavy they are. */
      if (blur->highlights && c < colors)
        {
          double alpha = is_weighted ? sum.values[colors] : 1;

          value = alpha == 0 ? 0 : value / sum.count * alpha;
          error
              = REF_ACCURACY * sum.magnitudes[c] * fabs (alpha) + DOUBLE_FFT_ACCURACY * blur->block;
        }

      /* Where nothing in the window is visible, no algorithm's error may show. */
      pixel[c] = ref_range_around (value, is_weighted && sum.magnitudes[colors] == 0 ? 0 : error);
      pixel[c].may_be_nan |= isinf (value) && blur->job->leeway & REF_LEEWAY_NAN_FOR_INFINITY;
    }
}

static RefResult *
blurs_filter (const RefJob *job)
{
  const GgpuTestImage *input = job->input;
  RefResult *result = ref_result_new (input->format, &input->extent, job->settings);
  g_autoptr (RefTaps) taps = ref_taps_blur (job->settings);
  g_auto (RefFrame) frame
      = ref_frame_new (&input->extent, ref_text (job->settings, "border", "clamp"), taps);
  Blur blur = { job, ref_tone_new (input->format, job->settings, REF_ALPHA_WEIGHTED, "linear"),
                ref_number (job->settings, "highlights", 0), taps, frame };
  const gboolean copies
      = taps->len == 1
        || (ref_is (job->settings, "alpha", "only") && !babl_format_has_alpha (input->format));

  blur_read (&blur);
  for (int i = 0; i < frame.width * frame.height; i++)
    {
      RefRange *pixel = result->ranges + (gsize)i * input->channels;
      const double *own = input->values + (gsize)i * input->channels;

      for (int c = 0; c < input->channels; c++)
        pixel[c] = ref_range_around (own[c], 0);
      if (copies)
        continue;
      blur_pixel (&blur, i % frame.width, i / frame.width, pixel);
      ref_tone_write (&blur.tone, pixel, own);

      /* A premultiplied colour that is hidden and stays so may keep its bits. */
      for (int c = 0; c < blur.tone.colors && blur.tone.alpha == REF_ALPHA_KEEP; c++)
        if (blur.highlights && blur.tone.reads_premultiplied && own[blur.tone.colors] == 0)
          pixel[c] = (RefRange){ fmin (pixel[c].low, own[c]), fmax (pixel[c].high, own[c]),
                                 pixel[c].may_be_nan || isnan (own[c]) };
    }
  g_free (blur.sources);
  return result;
}

static double
blurs_cost (RefSettings settings)
{
  g_autoptr (RefTaps) taps = ref_taps_blur (settings);

  return taps->len;
}

const RefFamily ref_family_blurs = { "gpu-motionblur gpu-lensblur", blurs_filter, blurs_cost };
