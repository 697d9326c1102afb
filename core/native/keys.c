#include "native/keys.h"

#include "native/input.h"
#include "native/row.h"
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
signs_are_clear (GgpuBytes v, int size)
{
  return numbers_are_zero (v & sign_bits (size), size, FALSE);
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
  gboolean is_extreme;
  guint8 *skips; /* Of the whole row. NULL for an extreme. */
  gsize n_keys;
  gboolean skipped;
} Reading;

static guint8
keys_flip (const GgpuCodec *codec, gboolean is_extreme)
{
  return is_extreme && codec->step->maximum ? G_MAXUINT8 : 0;
}

static void
reading_start_skipping (Reading *reading)
{
  if (!reading->skipped)
    memset (reading->skips, GGPU_SKIP_NONE, reading->n_keys);
  reading->skipped = TRUE;
}

/* `first` is the number of the chunk's first key in its row. */
GGPU_INLINE void
chunk_encode (Reading *reading, const guint8 *stored, gsize bytes, gsize first, guint8 *keys,
              int size, gboolean floats)
{
  const GgpuCodec *codec = reading->codec;
  int hiding = codec->step->alpha == GGPU_ALPHA_WEIGHTED ? codec->channels : 0;
  guint8 flip = keys_flip (codec, reading->is_extreme);
  GgpuBytes nan_key = ~ggpu_bytes_of (reading->is_extreme, size);
  gboolean notes = !reading->is_extreme;

  for (gsize i = 0, phase = 0; i < bytes; i += GGPU_VECTOR_SIZE, phase = ggpu_pattern_next (phase))
    {
      GgpuBytes v = GGPU_AT (const GgpuBytes, stored + i);
      GgpuBytes colour = GGPU_AT (const GgpuBytes, codec->colour_bytes + phase);
      GgpuBytes key = v ^ GGPU_AT (const GgpuBytes, codec->ink_bytes + phase) ^ flip;
      GgpuBytes hidden = { 0 };
      GgpuBytes nan = { 0 };

      if (hiding == 4 && size <= 4)
        hidden = hidden_spread (v, colour, 4 * size, size, floats);
      else if (hiding == 2)
        hidden = hidden_spread (v, colour, 2 * size, size, floats);
      if (floats)
        {
          nan = GGPU_SIZED (size, v & ~sign_bits (size), >, infinities (size));
          key ^= ~signs_are_clear (v, size) | sign_bits (size);
          key = (key & ~nan) | (nan_key & nan);
        }
      key |= hidden;
      if (i + GGPU_VECTOR_SIZE <= bytes)
        GGPU_AT (GgpuBytes, keys + i) = key;
      else
        memcpy (keys + i, (GgpuBytes[]){ key }, bytes - i);
      if (notes && ggpu_bytes_any (hidden | nan))
        {
          reading_start_skipping (reading);
          skips_note (reading->skips + first + i / size,
                      (int)MIN (bytes - i, GGPU_VECTOR_SIZE) / size, hidden, nan, size);
        }
    }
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
  GgpuChunk spare;

  if (present.end - present.start < n)
    ggpu_present_fill_rest (&present, keys, pixel_size, G_MAXUINT8);
  if (present.end - present.start < n && reading->skips)
    {
      reading_start_skipping (reading);
      ggpu_present_fill_rest (&present, reading->skips, codec->channels, GGPU_SKIP_HIDDEN);
    }
  for (int done = present.start; done < present.end; done += GGPU_CHUNK)
    {
      int length = MIN (present.end - done, GGPU_CHUNK);
      const guint8 *stored = ggpu_input_span (task->input, x + done, y, length, (guint8 *)spare);

      CALL_FOR_TYPE (task->step->from.type, chunk_encode, reading, stored, length * pixel_size,
                     (gsize)done * codec->channels, keys + done * pixel_size);
      if (task->step->alpha == GGPU_ALPHA_WEIGHTED && (codec->channels > 4 || pixel_size > 16))
        chunk_hide (reading, stored, length, (gsize)done * codec->channels,
                    keys + done * pixel_size);
    }
}

gboolean
ggpu_keys_read (const GgpuTask *task, int x, int y, int n, void *keys, guint8 *skips)
{
  const GgpuCodec *codec = task->input->codec;
  Reading reading = { codec, FALSE, skips, (gsize)n * codec->channels, FALSE };

  row_encode (&reading, task, x, y, n, keys);
  return reading.skipped;
}

void
ggpu_keys_read_extreme (const GgpuTask *task, int x, int y, int n, void *keys)
{
  row_encode (&(Reading){ .codec = task->input->codec, .is_extreme = TRUE }, task, x, y, n, keys);
}

/* Whether a whole pixel of 2, 4 or 8 bytes has the keys that an empty window leaves. */
GGPU_INLINE GgpuBytes
pixels_may_be_empty (GgpuBytes key, GgpuBytes empty, int pixel_size)
{
  if (pixel_size > 8)
    return ~(GgpuBytes){ 0 };
  return GGPU_SIZED (pixel_size, key, ==, empty);
}

/* Returns what ggpu_keys_write_extreme() does. Both keys of what is left out decode to NaN. */
GGPU_INLINE gboolean
row_decode (const GgpuTask *task, int x, int y, int n, const guint8 *keys, gboolean is_extreme,
            int size, gboolean floats)
{
  const GgpuCodec *codec = task->input->codec;
  guint8 *stored = ggpu_task_output (task, x, y);
  gsize bytes = (gsize)n * codec->to_size;
  int hiding = task->step->alpha == GGPU_ALPHA_WEIGHTED ? codec->channels : 0;
  guint8 flip = keys_flip (codec, is_extreme);
  GgpuBytes empty = GGPU_AT (const GgpuBytes, codec->colour_bytes) | flip;
  GgpuBytes doubt = { 0 };

  for (gsize i = 0, phase = 0; i < bytes; i += GGPU_VECTOR_SIZE, phase = ggpu_pattern_next (phase))
    {
      gboolean is_whole = i + GGPU_VECTOR_SIZE <= bytes;
      GgpuBytes tail[1] = { { 0 } };
      GgpuBytes key
          = GGPU_AT (const GgpuBytes, is_whole ? keys + i : memcpy (tail, keys + i, bytes - i));
      GgpuBytes v = key ^ GGPU_AT (const GgpuBytes, codec->ink_bytes + phase) ^ flip;

      if (floats)
        {
          GgpuBytes hidden = numbers_are_zero (~key, size, FALSE);

          v ^= signs_are_clear (v, size) | sign_bits (size);
          if (is_extreme && ggpu_bytes_any (hidden))
            v = (v & ~hidden)
                | (GGPU_AT (const GgpuBytes, ggpu_task_centre (task, x, y) + i) & hidden);
        }
      else if (hiding == 4 || hiding == 2)
        doubt |= hiding == 4 ? pixels_may_be_empty (key, empty, 4 * size)
                             : pixels_may_be_empty (key, empty, 2 * size);
      if (is_whole)
        GGPU_AT (GgpuBytes, stored + i) = v;
      else
        memcpy (stored + i, (GgpuBytes[]){ v }, bytes - i);
    }
  return !floats && (ggpu_bytes_any (doubt) || hiding > 4 || !task->step->shape->has_centre);
}

static gboolean
row_store (const GgpuTask *task, int x, int y, int n, const guint8 *keys, gboolean is_extreme)
{
  return CALL_FOR_TYPE (task->step->from.type, row_decode, task, x, y, n, keys, is_extreme);
}

static void
row_fill_empties (const GgpuTask *task, int x, int y, int n, const guint8 *empties)
{
  gsize size = ggpu_type_size (task->step->from.type);
  guint8 *stored = ggpu_task_output (task, x, y);
  const guint8 *centre = ggpu_task_centre (task, x, y);

  for (int i = 0; i < n * task->step->from.channels; i++)
    if (empties[i] == GGPU_SKIP_HIDDEN)
      memcpy (stored + i * size, centre + i * size, size);
    else if (empties[i] == GGPU_SKIP_NAN)
      memset (stored + i * size, G_MAXUINT8, size);
}

void
ggpu_keys_write (const GgpuTask *task, int x, int y, int n, const void *keys, const guint8 *empties)
{
  row_store (task, x, y, n, keys, FALSE);
  if (empties)
    row_fill_empties (task, x, y, n, empties);
  if (task->input->codec->copies_centre)
    ggpu_row_copy_centre (task, x, y, n);
}

gboolean
ggpu_keys_write_extreme (const GgpuTask *task, int x, int y, int n, const void *keys)
{
  gboolean doubt = row_store (task, x, y, n, keys, TRUE);

  if (task->input->codec->copies_centre)
    ggpu_row_copy_centre (task, x, y, n);
  return doubt && ggpu_step_window_may_be_empty (task->step);
}
