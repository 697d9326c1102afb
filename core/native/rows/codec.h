/* A codec: how a step's stored pixels become the numbers or keys that it works on, and back. It is
 * decided once for a request. The numbered stages are those of plan/step.h. */
#pragma once

#include "native/isa.h"
#include "native/rows/curves.h"
#include "plan/step.h"

enum
{
  GGPU_CHUNK = 256, /* The pixels that go through the stages together, in the first cache. */

  /* A pattern is a table that tells a vector's lanes which channel they hold. It has an item for
   * each of this many channels or bytes, a multiple of every pixel and every vector. */
  GGPU_PATTERN_LANES = 120,
  GGPU_PATTERN_BYTES = 480,
};

typedef struct
{
  const GgpuStep *step;
  int channels;
  int from_size; /* Of a pixel. */
  int to_size;
  int working_size; /* As numbers or keys. */

  /* The alpha modes KEEP and ONLY leave some channels alone. Their stored bytes, which
   * `centre_bytes` marks, are copied from the input's pixel where the formats allow. */
  gboolean copies_centre;
  guint8 centre_bytes[GGPU_PATTERN_BYTES];
  gboolean converts_centre; /* Where they don't, those channels are converted. */

  /* Arithmetic. */
  gboolean is_double;
  gboolean is_copy;    /* Plain floats are read and written as they are. */
  gboolean widens;     /* Or they only become doubles, and floats again. */
  gboolean is_vector;  /* lanes.h can do all of its stages. */
  gboolean is_curved;  /* The colour changes its curve. */
  gboolean divides;    /* Stage 1 is needed. */
  gboolean weighs;     /* Stage 3 is needed, and so 4 or 6. */
  gboolean multiplies; /* The end of stage 7 is needed. */
  double unit;         /* The working number that means 1. */
  double shrinking;    /* Scales what is read, so that a box's sum can't overflow. */
  GgpuVectorCurve decoding[2];
  GgpuVectorCurve encoding[2];
  const float *levels;      /* A table instead of `decoding`, or NULL. */
  const guint32 *quantiser; /* A table instead of `encoding`, or NULL. */
  gint32 alpha_lanes[GGPU_PATTERN_LANES];
  gint32 table_lanes[GGPU_PATTERN_LANES]; /* Which of a table's three channels. */
  gint32
      quantiser_lanes[GGPU_PATTERN_LANES]; /* Added to a float's top bits, to index `quantiser`. */

  /* Rank. */
  guint8 ink_bytes[GGPU_PATTERN_BYTES];
  guint8 colour_bytes[GGPU_PATTERN_BYTES];
} GgpuCodec;

/* The bytes after which vectors and pixels of this size line up again. Loops visit the vectors of
 * one phase together, so that a pattern's vector stays in a register. */
static inline int
ggpu_pattern_period (int pixel_size)
{
  return GGPU_VECTOR_SIZE
         * (pixel_size % 3 == 0   ? 3
            : pixel_size % 5 == 0 ? 5
                                  : 1)
         * (pixel_size > GGPU_VECTOR_SIZE && pixel_size % GGPU_VECTOR_SIZE == 0 ? 2 : 1);
}

/* The same in floats. */
static inline int
ggpu_codec_period (const GgpuCodec *codec)
{
  return ggpu_pattern_period (codec->channels * (int)sizeof (float)) / (int)sizeof (float);
}

/* For a stored pixel with alpha. */
static inline gboolean
ggpu_codec_is_transparent (const GgpuCodec *codec, const guint8 *pixel)
{
  const guint8 *end = pixel + codec->from_size;

  switch (codec->step->from.type)
    {
    case GGPU_TYPE_U8:
      return end[-1] == 0;
    case GGPU_TYPE_U16:
      return ((const guint16 *)end)[-1] == 0;
    case GGPU_TYPE_U32:
      return ((const guint32 *)end)[-1] == 0;
    case GGPU_TYPE_HALF:
      return (((const guint16 *)end)[-1] & 0x7fff) == 0;
    case GGPU_TYPE_FLOAT:
      return ((const float *)end)[-1] == 0;
    default:
      return ((const double *)end)[-1] == 0;
    }
}

void ggpu_codec_init (GgpuCodec *codec, const GgpuStep *step);

/* The bytes of a pixel, as the numbers or keys that a step works on. */
int ggpu_step_working_size (const GgpuStep *step);

/* ggpu_scratch_stride() for a row of `width` such pixels. */
gsize ggpu_step_working_stride (const GgpuStep *step, int width);

/* Whether writing needs the input's pixel at the same place. */
gboolean ggpu_step_reads_centre (const GgpuStep *step);
