#include "native/rows/stages.h"

#include <math.h>
#include <string.h>

enum
{
  MOST_VALUES = GGPU_CHUNK * GGPU_MAX_CHANNELS
};

static void
values_rescale (double *values, int count, double unit, double new_unit)
{
  if (unit != new_unit)
    for (int i = 0; i < count; i++)
      values[i] = values[i] * new_unit / unit;
}

static void
stored_load (const GgpuCodec *codec, const guint8 *stored, int n, double *values)
{
  GgpuType type = codec->step->from.type;

  ggpu_type_load (type, stored, n * codec->channels, values);
  values_rescale (values, n * codec->channels, ggpu_type_unit (type), codec->unit);
}

static void
colour_divide (double *pixel, int colours)
{
  for (int c = 0; c < colours; c++)
    pixel[c] = pixel[colours] == 0 ? 0 : pixel[c] / pixel[colours];
}

static void
colour_multiply (double *pixel, int colours)
{
  for (int c = 0; c < colours; c++)
    pixel[c] *= pixel[colours];
}

static void
colour_hide (double *pixel, int colours)
{
  for (int c = 0; c < colours && pixel[colours] == 0; c++)
    pixel[c] = 0;
}

static void
colour_transfer (double *pixel, int colours, const GgpuCurve *from, const GgpuCurve *to)
{
  for (int c = 0; c < colours; c++)
    pixel[c] = ggpu_curve_from_linear (to, c, ggpu_curve_to_linear (from, c, pixel[c]));
}

static void
pixel_read (const GgpuCodec *codec, double *pixel)
{
  const GgpuStep *step = codec->step;
  int colours = codec->channels - step->from.has_alpha;

  if (codec->divides)
    colour_divide (pixel, colours);
  if (codec->is_curved)
    colour_transfer (pixel, colours, step->from.curve, step->light);
  if (codec->weighs)
    colour_multiply (pixel, colours);
  if (step->alpha == GGPU_ALPHA_WEIGHTED)
    colour_hide (pixel, colours);
}

static void
pixel_write (const GgpuCodec *codec, double *pixel, double *centre)
{
  const GgpuStep *step = codec->step;
  int colours = codec->channels - step->from.has_alpha;
  gboolean is_weighted = step->alpha == GGPU_ALPHA_WEIGHTED;

  if (is_weighted && fabs (pixel[colours]) <= step->alpha_floor)
    pixel[colours] = 0;
  if (is_weighted)
    colour_divide (pixel, colours);
  for (int c = 0; c < codec->channels - is_weighted; c++)
    {
      double value = step->gain * pixel[c];

      pixel[c] = (step->absolute ? fabs (value) : value) + step->delta * codec->unit;
    }
  if (is_weighted)
    colour_hide (pixel, colours);
  else if (step->alpha == GGPU_ALPHA_KEEP)
    pixel[colours] = centre[colours];
  else if (step->alpha == GGPU_ALPHA_ONLY)
    {
      if (codec->divides)
        colour_divide (centre, colours);
      memcpy (pixel, centre, colours * sizeof (double));
    }
  else if (codec->weighs)
    colour_divide (pixel, colours);
  if (codec->is_curved)
    colour_transfer (pixel, colours, step->light, step->to.curve);
  if (codec->multiplies)
    colour_multiply (pixel, colours);
}

static GgpuType
working_type (const GgpuCodec *codec)
{
  return codec->is_double ? GGPU_TYPE_DOUBLE : GGPU_TYPE_FLOAT;
}

void
ggpu_stages_read (const GgpuCodec *codec, const guint8 *stored, int n, void *values)
{
  double pixels[MOST_VALUES] = { 0 };
  int count = n * codec->channels;

  stored_load (codec, stored, n, pixels);
  for (int i = 0; i < count; i += codec->channels)
    pixel_read (codec, pixels + i);
  values_rescale (pixels, count, 1, codec->shrinking);
  ggpu_type_store (working_type (codec), pixels, count, values);
}

void
ggpu_stages_write (const GgpuCodec *codec, void *values, const guint8 *centre, int n)
{
  double pixels[MOST_VALUES] = { 0 };
  double centres[MOST_VALUES] = { 0 };
  int count = n * codec->channels;
  GgpuType type = codec->step->to.type;

  ggpu_type_load (working_type (codec), values, count, pixels);
  if (codec->converts_centre)
    stored_load (codec, centre, n, centres);
  for (int i = 0; i < count; i += codec->channels)
    pixel_write (codec, pixels + i, centres + i);
  values_rescale (pixels, count, codec->unit, ggpu_type_unit (type));
  ggpu_type_store (type, pixels, count, values);
}
