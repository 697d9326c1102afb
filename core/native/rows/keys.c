#include "native/rows/keys.h"

#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

#include <string.h>

/* Calls `function` with constants for its last arguments: a number's size, and if it floats. */
#define CALL_FOR_TYPE(type, function, ...)                        \
  ((type) == GGPU_TYPE_U8      ? function (__VA_ARGS__, 1, FALSE) \
   : (type) == GGPU_TYPE_U16   ? function (__VA_ARGS__, 2, FALSE) \
   : (type) == GGPU_TYPE_U32   ? function (__VA_ARGS__, 4, FALSE) \
   : (type) == GGPU_TYPE_HALF  ? function (__VA_ARGS__, 2, TRUE)  \
   : (type) == GGPU_TYPE_FLOAT ? function (__VA_ARGS__, 4, TRUE)  \
                               : function (__VA_ARGS__, 8, TRUE))

GGPU_INLINE GgpuBytes
sign_bits (int size)
{
  return ggpu_bytes_of ((guint64)1 << (8 * size - 1), size);
}

GGPU_INLINE GgpuBytes
infinities (int size)
{
  return ggpu_bytes_of (size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ff0000000000000, size);
}

GGPU_INLINE GgpuBytes
numbers_are_zero (GgpuBytes v, int size, gboolean floats)
{
  GgpuBytes zero = { 0 };

  if (floats)
    v &= ~sign_bits (size);
  return GGPU_SIZED (size, v, ==, zero);
}

GGPU_INLINE GgpuBytes
numbers_are_nan (GgpuBytes v, int size)
{
  if (size == 4)
    return (GgpuBytes)((GgpuInts)(v & ~sign_bits (size)) > (GgpuInts)infinities (size));
  return GGPU_SIZED (size, v & ~sign_bits (size), >, infinities (size));
}

/* Fills each number with its top bit. */
GGPU_INLINE GgpuBytes
signs_spread (GgpuBytes v, int size)
{
  if (size == 4)
    return (GgpuBytes)((GgpuInts)v >> 31);
  return ~numbers_are_zero (v & sign_bits (size), size, FALSE);
}

/* Marks the colour of transparent pixels of 2, 4, 8 or 16 bytes. */
GGPU_INLINE GgpuBytes
hidden_spread (GgpuBytes v, GgpuBytes colour, int pixel_size, int size, gboolean floats)
{
  if (pixel_size == 16)
    return (GgpuBytes)ggpu_ints_spread_last ((GgpuInts)numbers_are_zero (v, size, floats), 4)
           & colour;
  if (floats)
    v &= ~sign_bits (size);
  return numbers_are_zero (v & ~colour, pixel_size, FALSE) & colour;
}

static void
skips_note (guint8 *skips, int count, GgpuBytes hidden, GgpuBytes nan, int size)
{
  for (int i = 0; i < count; i++)
    skips[i] = hidden[i * size] ? GGPU_SKIP_HIDDEN : nan[i * size] ? GGPU_SKIP_NAN : GGPU_SKIP_NONE;
}

typedef struct
{
  const GgpuCodec *codec;
  guint8 *skips; /* Of the whole row. NULL for an extreme. */
  gsize n_keys;
  gboolean skipped;
  gssize ahead; /* The current span's. */
} Reading;

/* The bits in which keys differ from numbers, for the order of inks and maxima. */
GGPU_INLINE GgpuBytes
keys_flips (const GgpuCodec *codec, gsize phase, gboolean is_extreme)
{
  GgpuBytes inks = GGPU_AT (const GgpuBytes, codec->ink_bytes + phase);

  return is_extreme && codec->step->maximum ? ~inks : inks;
}

static void
reading_start_skipping (Reading *reading)
{
  if (!reading->skipped)
    memset (reading->skips, GGPU_SKIP_NONE, reading->n_keys);
  reading->skipped = TRUE;
}

/* `first` is the number of the chunk's first key in its row. `hiding` is the number of channels if
 * transparent pixels are hidden, and else 0. */
GGPU_INLINE void
chunk_encode_hiding (Reading *reading, const guint8 *stored, gsize bytes, gsize first, guint8 *keys,
                     int hiding, gboolean notes, int size, gboolean floats)
{
  const GgpuCodec *codec = reading->codec;
  gssize ahead = reading->ahead;
  GgpuBytes nan_key = ~ggpu_bytes_of (!notes, size);
  gsize period = ggpu_pattern_period (codec->from_size);

  for (gsize phase = 0; phase < period; phase += GGPU_VECTOR_SIZE)
    {
      GgpuBytes colour = GGPU_AT (const GgpuBytes, codec->colour_bytes + phase);
      GgpuBytes flips = keys_flips (codec, phase, !notes);

      for (gsize i = phase; i < bytes; i += period)
        {
          GgpuBytes v = GGPU_AT (const GgpuBytes, stored + i);
          GgpuBytes key = v ^ flips;
          GgpuBytes hidden = { 0 };
          GgpuBytes nan = { 0 };

          ggpu_prefetch (stored + i, ahead);
          if (hiding)
            hidden = hidden_spread (v, colour, hiding * size, size, floats);
          if (floats)
            {
              nan = numbers_are_nan (v, size);
              key = ggpu_bytes_select (nan, nan_key,
                                       key ^ (signs_spread (v, size) | sign_bits (size)));
            }
          ggpu_bytes_store (keys + i, key | hidden, bytes - i);
          if (notes && ggpu_bytes_any (hidden | nan))
            {
              reading_start_skipping (reading);
              skips_note (reading->skips + first + i / size,
                          (int)MIN (bytes - i, GGPU_VECTOR_SIZE) / size, hidden, nan, size);
            }
        }
    }
}

GGPU_INLINE void
chunk_encode (Reading *reading, const guint8 *stored, gsize bytes, gsize first, guint8 *keys,
              int size, gboolean floats)
{
  const GgpuCodec *codec = reading->codec;
  int hiding = codec->step->alpha == GGPU_ALPHA_WEIGHTED ? codec->channels : 0;
  gboolean notes = reading->skips != NULL;

  if (hiding == 4 && size <= 4 && !notes)
    chunk_encode_hiding (reading, stored, bytes, first, keys, 4, FALSE, size, floats);
  else if (hiding == 4 && size <= 4)
    chunk_encode_hiding (reading, stored, bytes, first, keys, 4, TRUE, size, floats);
  else if (hiding == 2)
    chunk_encode_hiding (reading, stored, bytes, first, keys, 2, notes, size, floats);
  else
    chunk_encode_hiding (reading, stored, bytes, first, keys, 0, notes, size, floats);
}

/* For the pixels that hidden_spread() can't serve. */
static void
chunk_hide (Reading *reading, const guint8 *stored, int n, gsize first, guint8 *keys)
{
  const GgpuCodec *codec = reading->codec;
  gsize colours = codec->channels - 1;
  gsize colour_size = colours * ggpu_type_size (codec->step->from.type);

  for (gsize i = 0; i < (gsize)n; i++)
    if (ggpu_codec_is_transparent (codec, stored + i * codec->from_size))
      {
        memset (keys + i * codec->from_size, G_MAXUINT8, colour_size);
        if (!reading->skips)
          continue;
        reading_start_skipping (reading);
        memset (reading->skips + first + i * codec->channels, GGPU_SKIP_HIDDEN, colours);
      }
}

static void
row_encode (Reading *reading, const GgpuTask *task, int x, int y, int n, guint8 *keys)
{
  const GgpuCodec *codec = reading->codec;
  gsize pixel_size = codec->from_size;
  GgpuPresent present = ggpu_input_find_present (task->input, x, y, n);
  GgpuSpan span;

  if (present.end - present.start < n)
    ggpu_present_fill_rest (&present, keys, pixel_size, G_MAXUINT8);
  if (present.end - present.start < n && reading->skips)
    {
      reading_start_skipping (reading);
      ggpu_present_fill_rest (&present, reading->skips, codec->channels, GGPU_SKIP_HIDDEN);
    }
  ggpu_span_init (&span, task->input, x + present.start, y, present.end - present.start);
  while (ggpu_span_next (&span))
    {
      gsize done = present.start + span.done;

      reading->ahead = span.ahead;
      CALL_FOR_TYPE (task->step->from.type, chunk_encode, reading, span.pixels, span.n * pixel_size,
                     done * codec->channels, keys + done * pixel_size);
      if (task->step->alpha == GGPU_ALPHA_WEIGHTED && (codec->channels > 4 || pixel_size > 16))
        chunk_hide (reading, span.pixels, span.n, done * codec->channels, keys + done * pixel_size);
    }
}

gboolean
ggpu_keys_read (const GgpuTask *task, int x, int y, int n, void *keys, guint8 *skips)
{
  const GgpuCodec *codec = task->input->codec;
  Reading reading = { codec, skips, (gsize)n * codec->channels, FALSE };

  row_encode (&reading, task, x, y, n, keys);
  return reading.skipped;
}

void
ggpu_keys_read_extreme (const GgpuTask *task, int x, int y, int n, void *keys)
{
  row_encode (&(Reading){ .codec = task->input->codec }, task, x, y, n, keys);
}

/* Whether a whole pixel of 2, 4 or 8 bytes has the keys that an empty window leaves. */
GGPU_INLINE GgpuBytes
pixels_may_be_empty (GgpuBytes key, GgpuBytes empty, int pixel_size)
{
  if (pixel_size > 8)
    return ~(GgpuBytes){ 0 };
  return GGPU_SIZED (pixel_size, key, ==, empty);
}

/* Returns whether a window may have been empty. Both keys of what is left out decode to NaN.
 * `stored` has room for whole vectors. */
GGPU_INLINE gboolean
chunk_decode (const GgpuCodec *codec, const guint8 *keys, gsize bytes, guint8 *stored,
              gboolean is_extreme, int size, gboolean floats)
{
  int hiding = codec->step->alpha == GGPU_ALPHA_WEIGHTED ? codec->channels : 0;
  gsize period = ggpu_pattern_period (codec->to_size);
  GgpuBytes empty
      = GGPU_AT (const GgpuBytes, codec->colour_bytes) | keys_flips (codec, 0, is_extreme);
  GgpuBytes doubt = { 0 };

  for (gsize phase = 0; phase < period; phase += GGPU_VECTOR_SIZE)
    {
      GgpuBytes flips = keys_flips (codec, phase, is_extreme);

      for (gsize i = phase; i < bytes; i += period)
        {
          GgpuBytes key = ggpu_bytes_load (keys + i, bytes - i);
          GgpuBytes v = key ^ flips;

          if (floats)
            {
              v ^= signs_spread (~v, size) | sign_bits (size);
              doubt |= numbers_are_zero (~key, size, FALSE);
            }
          else if (hiding == 4)
            doubt |= pixels_may_be_empty (key, empty, 4 * size);
          else if (hiding == 2)
            doubt |= pixels_may_be_empty (key, empty, 2 * size);
          GGPU_AT (GgpuBytes, stored + i) = v;
        }
    }
  return ggpu_bytes_any (doubt) || (!floats && (hiding > 4 || !codec->step->shape->has_centre));
}

/* Takes the centre's value wherever a floating type's key says that all was hidden. */
GGPU_INLINE void
chunk_fill_hidden (const GgpuTask *task, int x, int y, int n, const guint8 *keys, guint8 *stored,
                   int size, gboolean floats)
{
  gsize pixel_size = task->input->codec->to_size;
  GgpuSpan centre;

  for (ggpu_span_init (&centre, task->centre, x, y, n); floats && ggpu_span_next (&centre);)
    for (gsize i = 0, bytes = centre.n * pixel_size; i < bytes; i += GGPU_VECTOR_SIZE)
      {
        gsize at = centre.done * pixel_size + i;
        GgpuBytes hidden = numbers_are_zero (~ggpu_bytes_load (keys + at, bytes - i), size, FALSE);

        ggpu_bytes_store (stored + at,
                          ggpu_bytes_select (hidden, GGPU_AT (const GgpuBytes, centre.pixels + i),
                                             GGPU_AT (GgpuBytes, stored + at)),
                          bytes - i);
      }
}

static void
chunk_fill_empties (const GgpuTask *task, int x, int y, int n, const guint8 *empties,
                    guint8 *stored)
{
  gsize size = ggpu_type_size (task->step->from.type);
  gsize channels = task->step->from.channels;
  GgpuSpan centre;

  for (ggpu_span_init (&centre, task->centre, x, y, n); ggpu_span_next (&centre);)
    for (gsize i = 0, at = centre.done * channels; i < centre.n * channels; i++, at++)
      if (empties[at] == GGPU_SKIP_HIDDEN)
        memcpy (stored + at * size, centre.pixels + i * size, size);
      else if (empties[at] == GGPU_SKIP_NAN)
        memset (stored + at * size, G_MAXUINT8, size);
}

/* Returns whether a window may have been empty. */
static gboolean
row_decode (const GgpuTask *task, int x, int y, int n, const guint8 *keys, const guint8 *empties,
            gboolean is_extreme)
{
  const GgpuCodec *codec = task->input->codec;
  GgpuType type = task->step->from.type;
  gboolean any_doubt = FALSE;
  GgpuChunk chunk;
  guint8 *stored = (guint8 *)chunk;

  for (int done = 0; done < n; done += GGPU_CHUNK)
    {
      int length = MIN (n - done, GGPU_CHUNK);
      const guint8 *from = keys + (gsize)done * codec->to_size;
      gboolean doubt = CALL_FOR_TYPE (type, chunk_decode, codec, from,
                                      (gsize)length * codec->to_size, stored, is_extreme);

      if (doubt && is_extreme)
        CALL_FOR_TYPE (type, chunk_fill_hidden, task, x + done, y, length, from, stored);
      if (empties)
        chunk_fill_empties (task, x + done, y, length, empties + (gsize)done * codec->channels,
                            stored);
      ggpu_row_store (task, x + done, y, length, stored);
      any_doubt |= doubt;
    }
  return any_doubt;
}

void
ggpu_keys_write (const GgpuTask *task, int x, int y, int n, const void *keys, const guint8 *empties)
{
  row_decode (task, x, y, n, keys, empties, FALSE);
}

gboolean
ggpu_keys_write_extreme (const GgpuTask *task, int x, int y, int n, const void *keys)
{
  return row_decode (task, x, y, n, keys, NULL, TRUE) && ggpu_type_is_integer (task->step->to.type)
         && ggpu_step_window_may_be_empty (task->step);
}
