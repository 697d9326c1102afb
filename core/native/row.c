#include "native/row.h"

#include "native/input.h"
#include "native/lanes.h"
#include "native/stages.h"
#include "native/vector.h"

#include <string.h>

enum
{
  TAIL_VALUES = GGPU_LANES * GGPU_MAX_CHANNELS
};

static void
chunk_read (const GgpuCodec *codec, const guint8 *stored, int n, guint8 *values)
{
  gsize body = n - n % GGPU_LANES;
  float tail[TAIL_VALUES];

  ggpu_lanes_read (codec, stored, (int)body, (float *)values);
  if (n % GGPU_LANES == 0)
    return;
  ggpu_lanes_read (codec, stored + body * codec->from_size, GGPU_LANES, tail);
  memcpy (values + body * codec->working_size, tail, (n - body) * codec->working_size);
}

static void
chunk_write (const GgpuCodec *codec, guint8 *values, const guint8 *centre, int n, guint8 *stored)
{
  gsize body = n - n % GGPU_LANES;

  ggpu_lanes_write (codec, (float *)values, centre, (int)body, stored);
  if (n % GGPU_LANES == 0)
    return;

  float tail[TAIL_VALUES] = { 0 };
  float stored_tail[TAIL_VALUES];

  memcpy (tail, values + body * codec->working_size, (n - body) * codec->working_size);
  ggpu_lanes_write (codec, tail, centre + body * codec->from_size, GGPU_LANES,
                    (guint8 *)stored_tail);
  memcpy (stored + body * codec->to_size, stored_tail, (n - body) * codec->to_size);
}

void
ggpu_row_read (const GgpuStep *step, GgpuInput *input, int x, int y, int n, void *values)
{
  const GgpuCodec *codec = input->codec;
  GgpuChunk spare;

  for (int done = 0; done < n; done += GGPU_CHUNK)
    {
      int length = MIN (n - done, GGPU_CHUNK);
      const guint8 *stored = ggpu_input_span (input, x + done, y, length, (guint8 *)spare);
      guint8 *chunk = (guint8 *)values + (gsize)done * codec->working_size;

      if (codec->is_vector)
        chunk_read (codec, stored, length, chunk);
      else
        ggpu_stages_read (codec, stored, length, chunk);
    }
}

void
ggpu_row_copy_centre (const GgpuTask *task, int x, int y, int n)
{
  const GgpuCodec *codec = task->input->codec;
  const guint8 *centre = ggpu_task_centre (task, x, y);
  guint8 *stored = ggpu_task_output (task, x, y);
  gsize size = (gsize)n * codec->to_size;
  gsize i = 0;

  for (gsize phase = 0; i + GGPU_VECTOR_SIZE <= size; i += GGPU_VECTOR_SIZE)
    {
      GgpuBytes mask = GGPU_AT (const GgpuBytes, codec->centre_bytes + phase);

      GGPU_AT (GgpuBytes, stored + i) = (GGPU_AT (const GgpuBytes, centre + i) & mask)
                                        | (GGPU_AT (GgpuBytes, stored + i) & ~mask);
      phase = ggpu_pattern_next (phase);
    }
  for (; i < size; i++)
    if (codec->centre_bytes[i % GGPU_PATTERN_BYTES])
      stored[i] = centre[i];
}

void
ggpu_row_write (const GgpuTask *task, int x, int y, int n, void *values)
{
  const GgpuCodec *codec = task->input->codec;

  for (int done = 0; done < n; done += GGPU_CHUNK)
    {
      int length = MIN (n - done, GGPU_CHUNK);
      guint8 *chunk = (guint8 *)values + (gsize)done * codec->working_size;
      guint8 *stored = ggpu_task_output (task, x + done, y);
      const guint8 *centre
          = ggpu_step_reads_centre (task->step) ? ggpu_task_centre (task, x + done, y) : stored;

      if (codec->is_vector)
        chunk_write (codec, chunk, centre, length, stored);
      else
        ggpu_stages_write (codec, chunk, centre, length, stored);
    }
  if (codec->copies_centre)
    ggpu_row_copy_centre (task, x, y, n);
}
