#include "native/rows/row.h"

#include "native/rows/input.h"
#include "native/rows/lanes.h"
#include "native/rows/stages.h"
#include "native/vector.h"

#include <string.h>

enum
{
  TAIL_VALUES = GGPU_LANES * GGPU_MAX_CHANNELS
};

static void
chunk_read (const GgpuCodec *codec, const GgpuSpan *span, guint8 *values)
{
  int n = span->n;
  gsize body = n - n % GGPU_LANES;

  if (body > 0)
    ggpu_lanes_read (codec, span->pixels, span->ahead, (int)body, (float *)values);
  if (n % GGPU_LANES == 0)
    return;

  float tail[TAIL_VALUES];

  ggpu_lanes_read (codec, span->pixels + body * codec->from_size, 0, GGPU_LANES, tail);
  memcpy (values + body * codec->working_size, tail, (n - body) * codec->working_size);
}

/* Leaves stored pixels at the start of `values`. `centre` may be NULL. */
static void
chunk_write (const GgpuCodec *codec, guint8 *values, const guint8 *centre, int n)
{
  gsize body = n - n % GGPU_LANES;

  ggpu_lanes_write (codec, (float *)values, centre, (int)body);
  if (n % GGPU_LANES == 0)
    return;

  float tail[TAIL_VALUES] = { 0 };

  memcpy (tail, values + body * codec->working_size, (n - body) * codec->working_size);
  ggpu_lanes_write (codec, tail, centre ? centre + body * codec->from_size : NULL, GGPU_LANES);
  memcpy (values + body * codec->to_size, tail, (n - body) * codec->to_size);
}

static void
floats_widen (const float *restrict floats, int count, double *restrict doubles)
{
  for (int i = 0; i < count; i++)
    doubles[i] = floats[i];
}

/* Leaves the floats at the start of `values`. */
static void
chunk_narrow (guint8 *values, int count)
{
  float floats[GGPU_CHUNK * GGPU_MAX_CHANNELS];

  for (int i = 0; i < count; i++)
    floats[i] = (float)((const double *)values)[i];
  memcpy (values, floats, count * sizeof (float));
}

void
ggpu_row_read (GgpuInput *input, int x, int y, int n, void *values)
{
  const GgpuCodec *codec = input->codec;
  GgpuSpan span;

  if (codec->is_copy && (!input->source || !codec->is_vector))
    {
      ggpu_input_copy_row (input, x, y, n, values);
      return;
    }
  for (ggpu_span_init (&span, input, x, y, n); ggpu_span_next (&span);)
    {
      guint8 *chunk = (guint8 *)values + (gsize)span.done * codec->working_size;

      if (codec->is_vector)
        chunk_read (codec, &span, chunk);
      else if (codec->widens)
        floats_widen ((const float *)span.pixels, span.n * codec->channels, (double *)chunk);
      else
        ggpu_stages_read (codec, span.pixels, span.n, chunk);
    }
}

static void
chunk_copy_centre (const GgpuCodec *codec, const guint8 *centre, gsize size, guint8 *stored)
{
  gsize body = size - size % GGPU_VECTOR_SIZE;
  gsize period = ggpu_pattern_period (codec->to_size);

  for (gsize phase = 0; phase < period; phase += GGPU_VECTOR_SIZE)
    {
      GgpuBytes mask = GGPU_AT (const GgpuBytes, codec->centre_bytes + phase);

#pragma GCC unroll 4
      for (gsize i = phase; i < body; i += period)
        GGPU_AT (GgpuBytes, stored + i) = ggpu_bytes_select (
            mask, GGPU_AT (const GgpuBytes, centre + i), GGPU_AT (GgpuBytes, stored + i));
    }
  for (gsize i = body; i < size; i++)
    if (codec->centre_bytes[i % GGPU_PATTERN_BYTES])
      stored[i] = centre[i];
}

void
ggpu_row_store (const GgpuTask *task, int x, int y, int n, guint8 *stored)
{
  const GgpuCodec *codec = task->input->codec;
  gsize size = codec->to_size;
  GgpuSpan centre;

  if (codec->copies_centre)
    for (ggpu_span_init (&centre, task->centre, x, y, n); ggpu_span_next (&centre);)
      chunk_copy_centre (codec, centre.pixels, centre.n * size, stored + centre.done * size);
  ggpu_tile_map_write (task->output, x, y, n, stored);
}

static void
part_write (const GgpuTask *task, int x, int y, int n, guint8 *values, const guint8 *centre)
{
  const GgpuCodec *codec = task->input->codec;

  if (codec->is_vector)
    chunk_write (codec, values, centre, n);
  else if (codec->widens)
    chunk_narrow (values, n * codec->channels);
  else
    ggpu_stages_write (codec, values, centre, n);
  ggpu_row_store (task, x, y, n, values);
}

void
ggpu_row_write (const GgpuTask *task, int x, int y, int n, void *values)
{
  const GgpuCodec *codec = task->input->codec;
  gsize size = codec->working_size;
  GgpuSpan centre;

  if (codec->is_copy)
    ggpu_tile_map_write (task->output, x, y, n, values);
  else if (codec->converts_centre)
    for (ggpu_span_init (&centre, task->centre, x, y, n); ggpu_span_next (&centre);)
      part_write (task, x + centre.done, y, centre.n, (guint8 *)values + centre.done * size,
                  centre.pixels);
  else
    for (int done = 0; done < n; done += GGPU_CHUNK)
      part_write (task, x + done, y, MIN (n - done, GGPU_CHUNK), (guint8 *)values + done * size,
                  NULL);
}
