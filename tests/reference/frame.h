/* An image with its border. */
#pragma once

#include "reference/taps.h"

#include <gegl.h>

typedef struct
{
  int width;
  int height;
  int reach;
  int *columns; /* ref_border_map() of each position from -reach on. */
  int *rows;
} RefFrame;

static inline RefFrame
ref_frame_new (const GeglRectangle *extent, const char *border, const RefTaps *taps)
{
  RefFrame frame = { extent->width, extent->height, 0, NULL, NULL };

  for (guint i = 0; i < taps->len; i++)
    frame.reach = MAX (frame.reach, MAX (ABS (ref_tap (taps, i)->dx), ABS (ref_tap (taps, i)->dy)));
  frame.columns = g_new (int, frame.width + 2 * frame.reach);
  frame.rows = g_new (int, frame.height + 2 * frame.reach);
  for (int i = 0; i < frame.width + 2 * frame.reach; i++)
    frame.columns[i] = ref_border_map (border, i - frame.reach, frame.width);
  for (int i = 0; i < frame.height + 2 * frame.reach; i++)
    frame.rows[i] = ref_border_map (border, i - frame.reach, frame.height);
  return frame;
}

static inline void
ref_frame_clear (RefFrame *frame)
{
  g_free (frame->columns);
  g_free (frame->rows);
}

/* The number of the pixel under a tap. The one after the last stands for the outside. */
static inline int
ref_frame_find (const RefFrame *frame, int x, int y, const RefTap *tap)
{
  int column = frame->columns[frame->reach + x + tap->dx];
  int row = frame->rows[frame->reach + y + tap->dy];

  return column < 0 || row < 0 ? frame->width * frame->height : row * frame->width + column;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (RefFrame, ref_frame_clear)
