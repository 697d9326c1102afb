#include "native/rows/codec.h"

#include "native/scratch.h"

int
ggpu_step_working_size (const GgpuStep *step)
{
  if (ggpu_step_is_rank (step))
    return ggpu_pixel_size (&step->from);
  return step->from.channels
         * (int)(ggpu_step_needs_double (step) ? sizeof (double) : sizeof (float));
}

gsize
ggpu_step_working_stride (const GgpuStep *step, int width)
{
  return ggpu_scratch_stride ((gsize)width * ggpu_step_working_size (step));
}

static gboolean
step_keeps_part (const GgpuStep *step)
{
  return step->alpha == GGPU_ALPHA_KEEP || step->alpha == GGPU_ALPHA_ONLY;
}

gboolean
ggpu_step_reads_centre (const GgpuStep *step)
{
  return step_keeps_part (step) || ggpu_step_is_rank (step);
}

static gboolean
channel_is_alpha (const GgpuPixel *pixel, int index)
{
  return pixel->has_alpha && index % pixel->channels == pixel->channels - 1;
}

static void
codec_init_patterns (GgpuCodec *codec)
{
  const GgpuStep *step = codec->step;
  int type_size = ggpu_type_size (step->to.type);
  gboolean has_table = step->from.curve->kind == GGPU_CURVE_TABLE;

  for (int i = 0; i < GGPU_PATTERN_LANES; i++)
    {
      codec->alpha_lanes[i] = -channel_is_alpha (&step->to, i);
      codec->table_lanes[i] = has_table ? i % codec->channels % 3 : 0;
      codec->quantiser_lanes[i]
          = codec->table_lanes[i] * GGPU_QUANTISER_ENTRIES - GGPU_QUANTISER_FIRST;
    }
  for (int i = 0; i < GGPU_PATTERN_BYTES; i++)
    {
      gboolean is_alpha = channel_is_alpha (&step->to, i / type_size);

      codec->colour_bytes[i] = is_alpha ? 0 : G_MAXUINT8;
      codec->ink_bytes[i] = step->to.is_ink ? codec->colour_bytes[i] : 0;
      codec->centre_bytes[i] = is_alpha == (step->alpha == GGPU_ALPHA_KEEP) ? G_MAXUINT8 : 0;
    }
}

static void
codec_init_curves (GgpuCodec *codec)
{
  const GgpuStep *step = codec->step;
  GgpuType type = step->from.type;

  codec->decoding[0] = ggpu_vector_curve_get (step->from.curve, TRUE);
  codec->decoding[1] = ggpu_vector_curve_get (step->light, FALSE);
  codec->encoding[0] = ggpu_vector_curve_get (step->light, TRUE);
  codec->encoding[1] = ggpu_vector_curve_get (step->to.curve, FALSE);
  if (!codec->divides && (type == GGPU_TYPE_U8 || type == GGPU_TYPE_U16))
    codec->levels
        = ggpu_curve_lookup_table (step->from.curve, step->light, (int)ggpu_type_unit (type) + 1);
  if (!codec->multiplies && step->to.type == GGPU_TYPE_U8)
    codec->quantiser = ggpu_quantiser_get (step->light, step->to.curve);
}

/* Floating pixels shrink before a box adds them, so that a finite mean has a finite sum. A power of
 * two loses nothing. Plain doubles are made of floats, and have room. */
static double
step_shrinking (const GgpuStep *step)
{
  int area = ggpu_halo_width (&step->halo) * ggpu_halo_height (&step->halo);

  if (step->primitive != GGPU_PRIMITIVE_BOX || ggpu_type_is_integer (step->from.type)
      || (step->from.is_floats && step->from.type == GGPU_TYPE_DOUBLE))
    return 1;
  return 1.0 / (1 << g_bit_storage (area - 1));
}

static void
codec_init_arithmetic (GgpuCodec *codec)
{
  const GgpuStep *step = codec->step;
  gboolean is_plain = ggpu_step_is_plain (step);

  codec->shrinking = step_shrinking (step);
  codec->is_double = ggpu_step_needs_double (step);
  codec->is_curved = step->light != step->from.curve && step->alpha != GGPU_ALPHA_ONLY;
  codec->divides = !is_plain && step->from.premultiplied;
  codec->weighs = step->alpha == GGPU_ALPHA_WEIGHTED
                  || (step->alpha == GGPU_ALPHA_SEPARATE && codec->divides);
  codec->multiplies = !is_plain && step->to.premultiplied;

  gboolean mixes = codec->divides || codec->weighs || codec->multiplies;

  /* Whole numbers stay whole where they can, so that integer kernels are exact. */
  codec->unit = mixes || codec->is_curved ? 1 : ggpu_type_unit (step->from.type);

  gboolean keeps_numbers = step->from.is_floats && step->to.is_floats && codec->shrinking == 1
                           && step->gain == 1 && step->delta == 0 && !step->absolute;

  codec->is_copy = keeps_numbers && codec->is_double == (step->from.type == GGPU_TYPE_DOUBLE);
  codec->widens = keeps_numbers && codec->is_double && step->from.type == GGPU_TYPE_FLOAT
                  && step->to.type == GGPU_TYPE_FLOAT;
  codec->is_vector
      = !codec->is_double && (!mixes || codec->channels <= 4)
        && (!codec->converts_centre || (step->alpha == GGPU_ALPHA_KEEP && codec->channels <= 4));
  if (codec->is_vector && codec->is_curved)
    codec_init_curves (codec);
}

void
ggpu_codec_init (GgpuCodec *codec, const GgpuStep *step)
{
  *codec = (GgpuCodec){
    .step = step,
    .channels = step->from.channels,
    .from_size = ggpu_pixel_size (&step->from),
    .to_size = ggpu_pixel_size (&step->to),
    .working_size = ggpu_step_working_size (step),
    .copies_centre = step_keeps_part (step) && step->from.type == step->to.type
                     && !step->from.premultiplied && !step->to.premultiplied,
  };
  codec->converts_centre = step_keeps_part (step) && !codec->copies_centre;
  codec_init_patterns (codec);
  if (!ggpu_step_is_rank (step))
    codec_init_arithmetic (codec);
}
