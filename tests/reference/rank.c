/* Minimum, maximum, median and morphology. */
#include "reference/frame.h"
#include "reference/tone.h"

#include <string.h>

typedef struct
{
  const GgpuTestImage *input;
  const char *border;
  RefTone tone;
  RefTaps *window;
} Rank;

/* Hoare's selection. It reorders the values. */
static double
values_select (double *values, int n, int index)
{
  for (int low = 0, high = n - 1; low < high;)
    {
      double pivot = values[index];
      int i = low;
      int j = high;

      while (i <= j)
        if (values[i] < pivot)
          i++;
        else if (values[j] > pivot)
          j--;
        else
          {
            double moved = values[i];

            values[i++] = values[j];
            values[j--] = moved;
          }
      low = j < index ? i : low;
      high = index < i ? j : high;
    }
  return values[index];
}

/* `percentile` counts from the darkest. */
static double
values_rank (double *values, int n, double percentile, gboolean is_ink)
{
  int index = MIN (n - 1, (int)floor (n * percentile / 100 + 1e-9));
  double best = values[0];

  if (is_ink)
    index = n - 1 - index;
  if (index > 0 && index < n - 1)
    return values_select (values, n, index);
  for (int i = 1; i < n; i++)
    best = index == 0 ? MIN (best, values[i]) : MAX (best, values[i]);
  return best;
}

/* Pictures end with one more pixel, for the outside. The border "ignore" skips that. */
static double *
rank_pass (const Rank *rank, const double *picture, const char *border, double percentile)
{
  const RefTone *tone = &rank->tone;
  g_auto (RefFrame) frame = ref_frame_new (&rank->input->extent, border, rank->window);
  g_autofree double *values = g_new0 (double, rank->window->len);
  int n_pixels = frame.width * frame.height;
  int ignored = g_str_equal (border, "ignore") ? n_pixels : -1;
  double *result = g_memdup2 (picture, sizeof (double) * (n_pixels + 1) * tone->channels);
  int first = tone->alpha == REF_ALPHA_ONLY ? tone->colors : 0;
  int last = tone->alpha == REF_ALPHA_KEEP ? tone->colors : tone->channels;

  for (int pixel = 0; pixel < n_pixels; pixel++)
    for (int c = first, x = pixel % frame.width, y = pixel / frame.width; c < last; c++)
      {
        gboolean skips_holes = tone->alpha == REF_ALPHA_WEIGHTED && c < tone->colors;
        double *out = result + (gsize)pixel * tone->channels + c;
        int n = 0;

        for (guint t = 0; t < rank->window->len; t++)
          {
            int from = ref_frame_find (&frame, x, y, ref_tap (rank->window, t));
            const double *in = picture + (gsize)from * tone->channels;

            if (from == ignored || (skips_holes && in[tone->colors] == 0))
              continue;
            if (isnan (in[c]))
              *out = NAN;
            else
              values[n++] = in[c];
          }
        if (n > 0)
          *out = values_rank (values, n, percentile, tone->is_ink && c < tone->colors);
      }
  return result;
}

/* An opening from percentile 0, a closing from 100. */
static double *
rank_there_and_back (const Rank *rank, const double *picture, double percentile)
{
  g_autofree double *there = rank_pass (rank, picture, rank->border, percentile);

  ref_taps_reflect (rank->window);
  return rank_pass (rank, there, g_str_equal (rank->border, "wrap") ? "wrap" : "ignore",
                    100 - percentile);
}

/* The numbers that are ranked: straight colours, unless every stored channel is alike. */
static double *
rank_read (Rank *rank, RefSettings settings)
{
  gsize size = ggpu_test_image_size (rank->input);
  int channels = rank->input->channels;
  double *picture = g_new0 (double, size + channels);

  memcpy (picture, rank->input->values, sizeof (double) * size);
  ref_border_pixel (rank->input->format, settings, picture + size);
  if (rank->tone.alpha != REF_ALPHA_SEPARATE)
    {
      for (gsize i = 0; i <= size; i += channels)
        ref_tone_straighten (&rank->tone, picture + i, picture + i);
      rank->tone.reads_premultiplied = FALSE;
    }
  return picture;
}

/* Exact, unless colours were divided by alpha and are multiplied again: that is arithmetic. */
static void
rank_write (const Rank *rank, const double *picture, RefResult *result)
{
  RefTone tone = rank->tone;
  double accuracy = tone.reads_premultiplied != tone.writes_premultiplied ? REF_ACCURACY : 0;

  tone.alpha = REF_ALPHA_SEPARATE;
  tone.light = tone.curve;
  for (gsize i = 0; i < ggpu_test_image_size (rank->input); i += tone.channels)
    {
      for (int c = 0; c < tone.channels; c++)
        result->ranges[i + c] = ref_range_around (
            picture[i + c], c < tone.colors ? accuracy * fabs (picture[i + c]) : 0);
      ref_tone_write (&tone, result->ranges + i, picture + i);
    }
}

/* A kernel of 1 and -1, on lightness. */
static void
rank_write_difference (const Rank *rank, const double *picture, const double *minuend,
                       const double *subtrahend, RefResult *result)
{
  RefTone tone = rank->tone;

  if (tone.alpha == REF_ALPHA_WEIGHTED)
    tone.alpha = REF_ALPHA_SEPARATE;
  for (gsize i = 0; i < ggpu_test_image_size (rank->input); i += tone.channels)
    {
      double a[REF_MAX_CHANNELS];
      double b[REF_MAX_CHANNELS];

      ref_tone_read (&tone, minuend + i, a);
      ref_tone_read (&tone, subtrahend + i, b);
      for (int c = 0; c < tone.channels; c++)
        {
          double white = tone.is_ink && c < tone.colors;
          double magnitude = fmax (white, fmax (fabs (a[c]), fabs (b[c])));

          result->ranges[i + c]
              = ref_range_around (white + (a[c] - b[c]), REF_ACCURACY * 2 * magnitude);
        }
      ref_tone_write (&tone, result->ranges + i, picture + i);
    }
}

void
ref_filter_rank (const GgpuTestImage *input, RefSettings settings, RefResult *result)
{
  const char *mode = ref_text (settings, "mode", "open");
  gboolean gradient = g_str_equal (mode, "gradient");
  gboolean closes = g_str_equal (mode, "close") || g_str_equal (mode, "black-hat");
  gboolean subtracts = gradient || g_str_has_suffix (mode, "hat");
  g_autoptr (RefTaps) window = ref_taps_window (settings);
  Rank rank = { input, ref_text (settings, "border", "clamp"),
                ref_tone_new (input->format, settings,
                              subtracts ? REF_ALPHA_KEEP : REF_ALPHA_WEIGHTED, "perceptual"),
                window };
  g_autofree double *picture = rank_read (&rank, settings);
  g_autofree double *ranked = NULL;
  g_autofree double *maximum = NULL;

  if (ref_is_operation (settings, "gpu-min") || gradient)
    ranked = rank_pass (&rank, picture, rank.border, 0);
  else if (ref_is_operation (settings, "gpu-max"))
    ranked = rank_pass (&rank, picture, rank.border, 100);
  else if (ref_is_operation (settings, "gpu-median"))
    ranked = rank_pass (&rank, picture, rank.border, ref_number (settings, "percentile", 50));
  else
    ranked = rank_there_and_back (&rank, picture, closes ? 100 : 0);

  if (gradient)
    maximum = rank_pass (&rank, picture, rank.border, 100);
  if (!subtracts)
    rank_write (&rank, ranked, result);
  else if (closes)
    rank_write_difference (&rank, picture, ranked, picture, result);
  else
    rank_write_difference (&rank, picture, gradient ? maximum : picture, ranked, result);
}
