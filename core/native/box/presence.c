#include "native/box/presence.h"

#include "native/rows/input.h"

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
  GgpuSpan span;

  memset (presence, PRESENCE_VISIBLE, n);
  ggpu_present_fill_rest (&present, presence, 1, PRESENCE_OUTSIDE);
  ggpu_span_init (&span, task->input, x + present.start, y, present.end - present.start);
  while (task->step->alpha == GGPU_ALPHA_WEIGHTED && ggpu_span_next (&span))
    chunk_find_transparent (task->input->codec, span.pixels, span.n,
                            (guint8 *)presence + present.start + span.done);
}

/* For `n` pixels whose windows all hold the same. */
static void
run_settle (const GgpuTask *task, int x, int y, int n, Presence presence)
{
  const GgpuTileMap *output = task->output;
  gsize pixel_size = output->pixel_size;
  gsize colour_size = pixel_size - ggpu_type_size (task->step->from.type);
  GgpuSpan centre;

  /* A window that holds its centre and nothing visible has the centre's alpha too. */
  gboolean is_whole = presence == PRESENCE_OUTSIDE || task->step->shape->has_centre;

  for (ggpu_span_init (&centre, task->centre, x, y, n); ggpu_span_next (&centre);)
    if (is_whole)
      ggpu_tile_map_write (output, x + centre.done, y, centre.n, centre.pixels);
    else
      for (int i = 0, at = x + centre.done; i < centre.n; i++, at++)
        memcpy (ggpu_tile_map_pixel (output, ggpu_tile_map_view_at (output, at, y), at, y),
                centre.pixels + i * pixel_size, colour_size);
}

void
ggpu_presence_settle (const GgpuTask *task, int x, int y, int n, const void *presence)
{
  const guint8 *held = presence;

  for (int i = 0, end; i < n; i = end)
    {
      for (end = i + 1; end < n && held[end] == held[i];)
        end++;
      if (held[i] != PRESENCE_VISIBLE)
        run_settle (task, x + i, y, end - i, held[i]);
    }
}
