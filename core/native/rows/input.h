/* The stored pixels that a step reads, and what its border puts round them. */
#pragma once

#include "native/method.h"
#include "native/rows/codec.h"

struct GgpuInput
{
  GeglRectangle rect; /* The border lies at its edges. */
  GgpuTileMap held;   /* All of `rect`, or some of its rows. */
  const GgpuSource *source;
  guint8 *buffer; /* Holds copied rows, if the source can't lend its tiles. */
  const GgpuCodec *codec;
  int last_row;   /* The row that was read last. */
  gboolean rises; /* Rows are being read upwards. */
};

/* An image that is in memory already. */
GgpuInput ggpu_input_for_view (const GgpuView *view, const GgpuCodec *codec);

/* An image that is read from `source` as it is needed. Check ggpu_scratch_failed() after it. */
GgpuInput ggpu_input_for_source (const GgpuSource *source, const GeglRectangle *rect,
                                 const GgpuCodec *codec, GgpuScratch *scratch);

void ggpu_input_clear (GgpuInput *input);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuInput, ggpu_input_clear)

/* The scratch that ggpu_input_for_source() may take. */
gsize ggpu_input_buffer_size (const GeglRectangle *rect, int pixel_size);

/* The pixel at (x, y), which lies inside, with the rest of its row after it; or NULL unless the
 * image is in plain memory. This spares the iteration over chunks. */
static inline const guint8 *
ggpu_input_find_in_memory (const GgpuInput *input, int x, int y)
{
  return input->source ? NULL : ggpu_tile_map_pixel (&input->held, &input->held.tiles->view, x, y);
}

/* The view that holds (x, y), which lies inside. It is valid until another row is asked for. */
const GgpuView *ggpu_input_view_at (GgpuInput *input, int x, int y);

/* Copies the stored pixels (x, y) to (x + n - 1, y), which may lie anywhere. */
void ggpu_input_copy_row (GgpuInput *input, int x, int y, int n, guint8 *to);

/* Whether the border makes row `y` the same as the one above it. */
gboolean ggpu_input_row_repeats (const GgpuInput *input, int y);

enum
{
  GGPU_SPAN_OVERRUN = 160 /* The bytes that may be read past a chunk: eight pixels of floats. */
};

/* Room for a chunk of stored pixels, and for the overrun. */
typedef double GgpuChunk[GGPU_CHUNK * GGPU_MAX_CHANNELS + GGPU_SPAN_OVERRUN / sizeof (double)];

/* Iterates over a row in chunks: at most GGPU_CHUNK pixels that lie side by side in memory.
 *
 *   for (ggpu_span_init (&span, input, x, y, n); ggpu_span_next (&span);) */
typedef struct
{
  const guint8 *pixels; /* Valid until the input's next chunk. */
  gssize ahead;         /* The bytes from them to the next row, for a prefetch. */
  int n;
  int done; /* The pixels before these. */

  GgpuInput *input;
  int position; /* In the input's rectangle, like the row. */
  int row;      /* -1 for the border's constant. */
  int n_all;
  GgpuChunk spare;
} GgpuSpan;

/* For pixels (x, y) to (x + n - 1, y), which may lie anywhere. */
void ggpu_span_init (GgpuSpan *span, GgpuInput *input, int x, int y, int n);
gboolean ggpu_span_next (GgpuSpan *span);

/* Of `n` pixels, those from `start` up to `end` are present: the border doesn't ignore them. */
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

/* A row in plain memory, and the border that continues it. */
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

/* Copies `n` pixels of `size` bytes that lie the given numbers of bytes apart. */
void ggpu_pixels_copy (guint8 *to, gssize to_step, const guint8 *from, gssize from_step, int n,
                       gsize size);
