#include "native/presence.h"

#include "native/input.h"

#include <string.h>

typedef enum
{
  PRESENCE_VISIBLE,
  PRESENCE_TRANSPARENT,
  PRESENCE_OUTSIDE = G_MAXUINT8,
} Presence;

static void
chunk_find_transparent (const GgpuCodec *codec, const guint8 *restrict stored, int n,
                        guint8 *restrict presence)
{
  if (codec->step->from.type == GGPU_TYPE_U8 && codec->channels == 4)
    for (int i = 0; i < n; i++)
      presence[i] = stored[4 * i + 3] ? PRESENCE_VISIBLE : PRESENCE_TRANSPARENT;
  else
    for (int i = 0; i < n; i++)
      presence[i] = ggpu_codec_is_transparent (codec, stored + i * codec->from_size)
                        ? PRESENCE_TRANSPARENT
                        : PRESENCE_VISIBLE;
}

void
ggpu_presence_read (const GgpuTask *task, int x, int y, int n, void *presence)
{
  GgpuPresent present = ggpu_input_find_present (task->input, x, y, n);
  GgpuChunk spare;

  memset (presence, PRESENCE_VISIBLE, n);
  ggpu_present_fill_rest (&present, presence, 1, PRESENCE_OUTSIDE);
  for (int done = present.start; done < present.end && task->step->alpha == GGPU_ALPHA_WEIGHTED;
       done += GGPU_CHUNK)
    {
      int length = MIN (present.end - done, GGPU_CHUNK);

      chunk_find_transparent (task->input->codec,
                              ggpu_input_span (task->input, x + done, y, length, (guint8 *)spare),
                              length, (guint8 *)presence + done);
    }
}

void
ggpu_presence_settle (const GgpuTask *task, int x, int y, int n, const void *presence)
{
  const guint8 *held = presence;
  gsize pixel_size = task->input->pixel_size;
  guint8 *stored = ggpu_task_output (task, x, y);
  const guint8 *centre = ggpu_task_centre (task, x, y);
  gsize colour_size = pixel_size - ggpu_type_size (task->step->from.type);

  for (int i = 0, end; i < n; i = end)
    {
      for (end = i + 1; end < n && held[end] == held[i];)
        end++;
      if (held[i] == PRESENCE_VISIBLE)
        continue;

      /* A window that holds its centre and nothing visible has the centre's alpha too. */
      if (held[i] == PRESENCE_OUTSIDE || task->step->shape->has_centre)
        memcpy (stored + i * pixel_size, centre + i * pixel_size, (end - i) * pixel_size);
      else
        for (int j = i; j < end; j++)
          memcpy (stored + j * pixel_size, centre + j * pixel_size, colour_size);
    }
}
