#include "native/rows/input.h"

#include <string.h>

enum
{
  MOST_BORROWED_BYTES = 4 << 20, /* Of a larger image, one row of tiles is held at a time. */
  BUFFER_BYTES = 256 << 10,
  MOST_BUFFER_BYTES = 2 << 20,
  LEAST_BUFFER_HEIGHT = 32,
  MOST_BUFFER_HEIGHT = 128,
};

GgpuInput
ggpu_input_for_view (const GgpuView *view, const GgpuCodec *codec)
{
  GgpuInput input = { .rect = view->rect, .codec = codec };

  ggpu_tile_map_set_view (&input.held, view, codec->from_size);
  return input;
}

/* The rows to copy at a time. They should stay in the cache, but each copy takes a lock for each
 * tile, and all threads share that lock. */
static int
buffer_height (gsize stride)
{
  gsize height = CLAMP (BUFFER_BYTES / stride, LEAST_BUFFER_HEIGHT, MOST_BUFFER_HEIGHT);

  return (int)CLAMP (MOST_BUFFER_BYTES / stride, 1, height);
}

gsize
ggpu_input_buffer_size (const GeglRectangle *rect, int pixel_size)
{
  gsize stride = ggpu_scratch_align ((gsize)rect->width * pixel_size);

  return stride * MIN (buffer_height (stride), rect->height);
}

GgpuInput
ggpu_input_for_source (const GgpuSource *source, const GeglRectangle *rect, const GgpuCodec *codec,
                       GgpuScratch *scratch)
{
  guint8 *buffer
      = ggpu_source_lends (source, rect)
            ? NULL
            : ggpu_scratch_take (scratch, ggpu_input_buffer_size (rect, codec->from_size));

  return (GgpuInput){ .rect = *rect, .source = source, .buffer = buffer, .codec = codec };
}

void
ggpu_input_clear (GgpuInput *input)
{
  ggpu_tile_map_clear (&input->held);
}

static void
input_borrow_rows (GgpuInput *input, int y)
{
  GeglRectangle rows = input->rect;

  if ((gsize)rows.width * rows.height * input->codec->from_size > MOST_BORROWED_BYTES)
    {
      GgpuGrid tiles = ggpu_grid_new (GEGL_RECTANGLE (rows.x, y, 1, 1), &input->source->tile);

      rows.y = tiles.first.y;
      rows.height = tiles.first.height;
      gegl_rectangle_intersect (&rows, &rows, &input->rect);
    }
  ggpu_tile_map_borrow (&input->held, input->source, &rows);
}

static void
input_copy_rows (GgpuInput *input, int y)
{
  gsize stride = ggpu_scratch_align ((gsize)input->rect.width * input->codec->from_size);
  GgpuView rows = { input->buffer, stride, input->rect };
  int height = buffer_height (stride);

  if (rows.rect.height > height)
    {
      rows.rect.y = input->rises ? y + 1 - height : y;
      rows.rect.height = height;
      gegl_rectangle_intersect (&rows.rect, &rows.rect, &input->rect);
    }
  ggpu_source_read (input->source, &rows);
  ggpu_tile_map_set_view (&input->held, &rows, input->codec->from_size);
}

static void
input_hold_row (GgpuInput *input, int y)
{
  const GeglRectangle *held = &input->held.grid.area;

  if (y >= held->y && y < held->y + held->height)
    return;
  if (input->buffer)
    input_copy_rows (input, y);
  else
    input_borrow_rows (input, y);
}

const GgpuView *
ggpu_input_view_at (GgpuInput *input, int x, int y)
{
  input_hold_row (input, y);
  return ggpu_tile_map_view_at (&input->held, x, y);
}

static int
input_map_row (const GgpuInput *input, int y)
{
  return ggpu_border_map (input->codec->step->border, y - input->rect.y, input->rect.height);
}

gboolean
ggpu_input_row_repeats (const GgpuInput *input, int y)
{
  return input_map_row (input, y) == input_map_row (input, y - 1);
}

static void
pixels_repeat (guint8 *to, const guint8 *pixel, gsize pixel_size, int n)
{
  gsize size = n * pixel_size;

  memcpy (to, pixel, pixel_size);
  for (gsize done = pixel_size; done < size; done *= 2)
    memcpy (to + done, to, MIN (done, size - done));
}

GGPU_INLINE void
pixels_copy_sized (guint8 *to, gssize to_step, const guint8 *from, gssize from_step, int n,
                   gsize size)
{
  for (int i = 0; i < n; i++)
    memcpy (to + i * to_step, from + i * from_step, size);
}

void
ggpu_pixels_copy (guint8 *to, gssize to_step, const guint8 *from, gssize from_step, int n,
                  gsize size)
{
  if (size == 16)
    pixels_copy_sized (to, to_step, from, from_step, n, 16);
  else if (size == 12)
    pixels_copy_sized (to, to_step, from, from_step, n, 12);
  else if (size == 4)
    pixels_copy_sized (to, to_step, from, from_step, n, 4);
  else
    pixels_copy_sized (to, to_step, from, from_step, n, size);
}

/* Neighbouring positions that the border fills by one rule. */
typedef struct
{
  int first; /* The place that stands for the first of them, or -1 for the constant. */
  int step;  /* To the next place: 1, 0 or -1. */
  int n;
} Run;

/* The first run of `n` positions, in a row of `width` pixels. */
static Run
run_find (GgpuBorder border, int position, int n, int width)
{
  if (position >= 0 && position < width)
    return (Run){ position, 1, MIN (n, width - position) };

  int first = ggpu_border_map (border, position, width);
  int second = ggpu_border_map (border, position + 1, width);

  if (first < 0 || border == GGPU_BORDER_CLAMP || width == 1)
    return (Run){ first, 0, position < 0 ? MIN (n, -position) : n };
  if (second == first - 1)
    return (Run){ first, -1, MIN (n, border == GGPU_BORDER_WRAP ? 1 : first + 1) };
  return (Run){ first, 1, second == first ? 1 : MIN (n, width - first) };
}

/* `from` is the run's first pixel. */
static void
run_copy (const Run *run, guint8 *to, const guint8 *from, gsize pixel_size)
{
  if (run->step == 0)
    pixels_repeat (to, from, pixel_size, run->n);
  else if (run->step < 0)
    ggpu_pixels_copy (to, (gssize)pixel_size, from, -(gssize)pixel_size, run->n, pixel_size);
  else
    memcpy (to, from, run->n * pixel_size);
}

void
ggpu_bordered_row_copy (const GgpuBorderedRow *row, int position, int n, guint8 *to)
{
  gsize size = row->pixel_size;

  for (int done = 0; done < n;)
    {
      Run run = run_find (row->border, position + done, n - done, row->width);

      run_copy (&run, to + done * size,
                run.first < 0 ? row->constant : row->pixels + run.first * size, size);
      done += run.n;
    }
}

static void
span_gather (GgpuSpan *span, const Run *run, const guint8 *first)
{
  run_copy (run, (guint8 *)span->spare, first, span->input->codec->from_size);
  span->pixels = (guint8 *)span->spare;
  span->ahead = 0;
  span->n = run->n;
}

/* Takes as much of a run as lies in one tile. Row `y` must be held. */
static void
span_take (GgpuSpan *span, Run run, int y)
{
  const GgpuTileMap *held = &span->input->held;
  int x = span->input->rect.x + run.first;
  const GgpuView *view = ggpu_tile_map_view_at (held, x, y);
  const guint8 *first = ggpu_tile_map_pixel (held, view, x, y);
  gsize below = (view->rect.height - (y - view->rect.y) - 1) * view->stride;

  if (run.step != 0)
    run.n
        = MIN (run.n, run.step > 0 ? view->rect.width - (x - view->rect.x) : x - view->rect.x + 1);
  if (run.step <= 0 || below < GGPU_SPAN_OVERRUN)
    {
      span_gather (span, &run, first);
      return;
    }
  span->pixels = first;
  span->ahead = span->input->rises ? -(gssize)view->stride : (gssize)view->stride;
  span->n = run.n;
}

gboolean
ggpu_span_next (GgpuSpan *span)
{
  GgpuInput *input = span->input;
  const GgpuStep *step = input->codec->step;

  span->done += span->n;
  if (span->done >= span->n_all)
    return FALSE;

  int n = MIN (span->n_all - span->done, GGPU_CHUNK);
  Run run = span->row < 0
                ? (Run){ -1, 0, n }
                : run_find (step->border, span->position + span->done, n, input->rect.width);

  if (run.first < 0)
    span_gather (span, &run, step->border_pixel);
  else
    {
      input_hold_row (input, input->rect.y + span->row);
      span_take (span, run, input->rect.y + span->row);
    }
  return TRUE;
}

void
ggpu_span_init (GgpuSpan *span, GgpuInput *input, int x, int y, int n)
{
  span->n = span->done = 0;
  span->input = input;
  span->position = x - input->rect.x;
  span->row = input_map_row (input, y);
  span->n_all = n;
  if (span->row != input->last_row)
    input->rises = span->row == input->last_row - 1;
  input->last_row = span->row;
}

void
ggpu_input_copy_row (GgpuInput *input, int x, int y, int n, guint8 *to)
{
  const GgpuCodec *codec = input->codec;
  const GeglRectangle *rect = &input->rect;
  const int row = input_map_row (input, y);
  const guint8 *pixels = row < 0 ? NULL : ggpu_input_find_in_memory (input, rect->x, rect->y + row);
  GgpuSpan span;

  if (pixels)
    ggpu_bordered_row_copy (&(GgpuBorderedRow){ pixels, rect->width, codec->from_size,
                                                codec->step->border, codec->step->border_pixel },
                            x - rect->x, n, to);
  else
    for (ggpu_span_init (&span, input, x, y, n); ggpu_span_next (&span);)
      memcpy (to + (gsize)span.done * codec->from_size, span.pixels,
              (gsize)span.n * codec->from_size);
}

GgpuPresent
ggpu_input_find_present (const GgpuInput *input, int x, int y, int n)
{
  const GeglRectangle *rect = &input->rect;

  if (input->codec->step->border != GGPU_BORDER_IGNORE)
    return (GgpuPresent){ 0, n, n };
  if (input_map_row (input, y) < 0)
    return (GgpuPresent){ 0, 0, n };
  return (GgpuPresent){ CLAMP (rect->x - x, 0, n), CLAMP (rect->x + rect->width - x, 0, n), n };
}

void
ggpu_present_fill_rest (const GgpuPresent *present, guint8 *row, gsize pixel_size, guint8 value)
{
  memset (row, value, present->start * pixel_size);
  memset (row + present->end * pixel_size, value, (present->n - present->end) * pixel_size);
}
