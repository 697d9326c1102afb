#include "reference/tone.h"

#include "support/formats.h"

static RefAlpha
alpha_from_settings (RefSettings settings, RefAlpha automatic)
{
  static const char *const nicks[] = { "weighted", "separate", "keep", "only" };

  for (RefAlpha alpha = 0; alpha < G_N_ELEMENTS (nicks); alpha++)
    if (ref_is (settings, "alpha", nicks[alpha]))
      return alpha;
  return automatic;
}

RefTone
ref_tone_new (const Babl *format, RefSettings settings, RefAlpha alpha, const char *light)
{
  BablModelFlag flags = babl_get_model_flags (format);
  gboolean has_alpha = babl_format_has_alpha (format) != 0;
  gboolean is_cmyk = (flags & BABL_MODEL_FLAG_CMYK) != 0;
  RefTone tone = {
    .channels = babl_format_get_n_components (format),
    .colors = babl_format_get_n_components (format) - has_alpha,
    .is_ink = is_cmyk && !(flags & BABL_MODEL_FLAG_INVERTED),
    .reads_premultiplied = (flags & BABL_MODEL_FLAG_ASSOCIATED) != 0,
    .writes_premultiplied = (flags & BABL_MODEL_FLAG_ASSOCIATED) != 0,
    .alpha = has_alpha ? alpha_from_settings (settings, alpha) : REF_ALPHA_SEPARATE,
    .curve = ref_curve_of_format (format),
    .gain = ref_number (settings, "scale", 1),
    .delta = ref_number (settings, "delta", 0),
    .absolute = ref_is (settings, "absolute", "true"),
  };

  if (!ref_is (settings, "light", "auto"))
    light = ref_text (settings, "light", light);
  if (is_cmyk || g_str_equal (light, "stored"))
    tone.light = tone.curve;
  else
    tone.light = (RefCurve){ .gamma = g_str_equal (light, "linear") ? 1 : 0 };
  return tone;
}

static void
border_fill (const Babl *format, double value, double *stored)
{
  int channels = babl_format_get_n_components (format);

  for (int c = 0; c < channels; c++)
    stored[c] = c == channels - 1 && babl_format_has_alpha (format) ? 1 : value;
}

void
ref_border_pixel (const Babl *format, RefSettings settings, double *stored)
{
  GeglColor *color;
  _Alignas(16) float rgba[4];
  _Alignas(16) double bytes[REF_MAX_CHANNELS];

  if (ref_is (settings, "border", "value"))
    border_fill (format, ref_number (settings, "border-value", 0), stored);
  if (!ref_is (settings, "border", "constant"))
    return;
  color = gegl_color_new (ref_text (settings, "border-color", "transparent"));

  /* Not in one step: between spaces babl needs an alignment that a GeglColor lacks. */
  gegl_color_get_pixel (color, babl_format ("RGBA float"), rgba);

  /* babl 0.1.98 leaves the yellow of one format unset. */
  gboolean by_hand = g_str_equal (babl_format_get_encoding (format), "CaMaYaKaA float");

  if (by_hand)
    format = babl_format_with_space ("CMYKA float", format);
  babl_process (babl_fish (babl_format ("RGBA float"), format), rgba, bytes, 1);
  ggpu_test_decode (format, bytes, stored, babl_format_get_n_components (format));
  for (int ink = 0; by_hand && ink < 4; ink++)
    stored[ink] = (float)(stored[ink] * stored[4]);
  g_object_unref (color);
}

static gboolean
tone_changes_curve (const RefTone *tone)
{
  return !ref_curve_equal (&tone->curve, &tone->light);
}

/* Stored numbers are filtered as they are. */
static gboolean
tone_is_plain (const RefTone *tone)
{
  return tone->alpha == REF_ALPHA_SEPARATE && !tone_changes_curve (tone)
         && tone->reads_premultiplied == tone->writes_premultiplied;
}

void
ref_tone_straighten (const RefTone *tone, const double *stored, double *straight)
{
  for (int c = 0; c < tone->channels; c++)
    straight[c] = stored[c];
  for (int c = 0; c < tone->colors && tone->reads_premultiplied; c++)
    straight[c] = stored[tone->colors] == 0 ? 0 : stored[c] / stored[tone->colors];
}

void
ref_tone_read (const RefTone *tone, const double *stored, double *working)
{
  gboolean weighs = tone->alpha == REF_ALPHA_WEIGHTED
                    || (tone->alpha == REF_ALPHA_SEPARATE && tone->reads_premultiplied);

  ref_tone_straighten (tone, stored, working);
  for (int c = 0; c < tone->colors; c++)
    {
      if (tone_changes_curve (tone))
        working[c] = ref_curve_from_linear (
            &tone->light, c, ref_curve_to_linear (&tone->curve, c, working[c]), FALSE);
      if (weighs)
        working[c] = stored[tone->colors] == 0 ? 0 : working[c] * stored[tone->colors];
      if (tone_is_plain (tone))
        working[c] = stored[c];
    }
}

static RefRange
tone_respond (const RefTone *tone, RefRange range)
{
  range = ref_range_multiply (range, ref_range_around (tone->gain, 0));
  if (tone->absolute)
    range = ref_range_absolute (range);
  range.low += tone->delta - REF_ACCURACY * fabs (tone->delta);
  range.high += tone->delta + REF_ACCURACY * fabs (tone->delta);
  return range;
}

static double
tone_encode (const RefTone *tone, int channel, double value, gboolean upper)
{
  if (!tone_changes_curve (tone))
    return value;
  return ref_curve_from_linear (&tone->curve, channel,
                                ref_curve_to_linear (&tone->light, channel, value), upper);
}

/* `alpha` is the output's. */
static RefRange
tone_write_color (const RefTone *tone, int channel, RefRange color, RefRange alpha)
{
  if (tone->alpha == REF_ALPHA_WEIGHTED)
    {
      if (ref_range_is_zero (alpha))
        return alpha;
      color = ref_range_divide (color, alpha);
    }
  color = tone_respond (tone, color);
  if (tone->alpha == REF_ALPHA_SEPARATE && tone->reads_premultiplied && !tone_is_plain (tone))
    color = ref_range_divide (color, alpha);
  color.low = tone_encode (tone, channel, color.low, FALSE);
  color.high = tone_encode (tone, channel, color.high, TRUE);
  return color;
}

void
ref_tone_write (const RefTone *tone, RefRange *pixel, const double *centre)
{
  RefRange alpha = ref_range_around (1, 0);
  double straight[REF_MAX_CHANNELS] = { 0 };

  if (tone->colors < tone->channels)
    {
      alpha = pixel[tone->colors];
      if (tone->alpha == REF_ALPHA_KEEP)
        alpha = ref_range_around (centre[tone->colors], 0);
      else if (tone->alpha != REF_ALPHA_WEIGHTED)
        alpha = tone_respond (tone, alpha);
      pixel[tone->colors] = alpha;
    }

  ref_tone_straighten (tone, centre, straight);
  for (int c = 0; c < tone->colors; c++)
    {
      if (tone->alpha == REF_ALPHA_ONLY)
        pixel[c] = ref_range_around (
            straight[c], tone->writes_premultiplied ? REF_ACCURACY * fabs (straight[c]) : 0);
      else
        pixel[c] = tone_write_color (tone, c, pixel[c], alpha);
      if (tone->writes_premultiplied && !tone_is_plain (tone))
        pixel[c] = ref_range_multiply (pixel[c], alpha);
    }
}
