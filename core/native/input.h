/* The stored pixels that a step reads, and what its border puts round them. */
#pragma once

#include "native/codec.h"
#include "native/method.h"

struct GgpuInput
{
  GeglRectangle rect; /* The border lies at its edges. */
  GgpuView held;      /* All of `rect`, or a band of its rows. */
  const GgpuSource *source;
  int band_height;
  int pixel_size;
  const GgpuCodec *codec;
};

/* An image that is in memory already. */
GgpuInput ggpu_input_for_view (const GgpuView *view, const GgpuCodec *codec);

/* An image that is read from `source` as it is needed. Check ggpu_scratch_failed() after it. */
GgpuInput ggpu_input_for_source (const GgpuSource *source, const GeglRectangle *rect,
                                 const GgpuCodec *codec, GgpuScratch *scratch);

/* What ggpu_input_for_source() takes. */
gsize ggpu_input_band_size (const GeglRectangle *rect, int pixel_size);

/* The row that stands for `y`, from the left of `rect`; NULL for a constant or ignored one. It
 * lasts until the next call. */
const guint8 *ggpu_input_row (GgpuInput *input, int y);

/* Whether the border makes row `y` the same as the one above it. */
gboolean ggpu_input_row_repeats (const GgpuInput *input, int y);

/* Room for a chunk of stored pixels, and for a vector of pixels after it. */
typedef double GgpuChunk[(GGPU_CHUNK + GGPU_VECTOR_SIZE) * GGPU_MAX_CHANNELS];

/* Pixels (x, y) to (x + n - 1, y), put together in `spare` if some are outside. A vector may be
 * read past their end. */
const guint8 *ggpu_input_span (GgpuInput *input, int x, int y, int n, guint8 *spare);

/* Of `n` pixels, those from `start` up to `end` aren't ignored by the border. */
typedef struct
{
  int start;
  int end;
  int n;
} GgpuPresent;

GgpuPresent ggpu_input_find_present (const GgpuInput *input, int x, int y, int n);

/* Sets the bytes of the ignored pixels. */
void ggpu_present_fill_rest (const GgpuPresent *present, guint8 *row, gsize pixel_size,
                             guint8 value);

typedef struct
{
  const guint8 *pixels;
  int width;
  int pixel_size;
  GgpuBorder border;
  const guint8 *constant; /* The pixel for a constant or ignored position. */
} GgpuBorderedRow;

/* Copies `n` pixels from `position` on, which may lie anywhere. */
void ggpu_bordered_row_copy (const GgpuBorderedRow *row, int position, int n, guint8 *to);

static inline guint8 *
ggpu_task_output (const GgpuTask *task, int x, int y)
{
  const GgpuView *view = &task->output;

  return view->data + (gsize)(y - view->rect.y) * view->stride
         + (gsize)(x - view->rect.x) * task->input->codec->to_size;
}

/* The input's pixel under one of the task's block. */
static inline const guint8 *
ggpu_task_centre (const GgpuTask *task, int x, int y)
{
  GgpuInput *centre = task->centre;

  return ggpu_input_row (centre, y) + (gsize)(x - centre->rect.x) * centre->pixel_size;
}
