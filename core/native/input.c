#include "native/input.h"

#include <string.h>

enum
{
  BAND_BYTES = 256 << 10,
  MOST_BAND_BYTES = 2 << 20,
  LEAST_BAND_HEIGHT = 32,
  MOST_BAND_HEIGHT = 128,
};

GgpuInput
ggpu_input_for_view (const GgpuView *view, const GgpuCodec *codec)
{
  return (GgpuInput){
    .rect = view->rect, .held = *view, .pixel_size = codec->from_size, .codec = codec
  };
}

/* A band should stay in the cache, but each takes a lock for each tile, which all threads share. */
static int
band_height (gsize stride)
{
  gsize height = CLAMP (BAND_BYTES / stride, LEAST_BAND_HEIGHT, MOST_BAND_HEIGHT);

  return (int)CLAMP (MOST_BAND_BYTES / stride, 1, height);
}

gsize
ggpu_input_band_size (const GeglRectangle *rect, int pixel_size)
{
  gsize stride = ggpu_scratch_align ((gsize)rect->width * pixel_size);

  return stride * MIN (band_height (stride), rect->height);
}

GgpuInput
ggpu_input_for_source (const GgpuSource *source, const GeglRectangle *rect, const GgpuCodec *codec,
                       GgpuScratch *scratch)
{
  gsize stride = ggpu_scratch_align ((gsize)rect->width * codec->from_size);
  guint8 *band = ggpu_scratch_take (scratch, ggpu_input_band_size (rect, codec->from_size));

  return (GgpuInput){ .rect = *rect,
                      .held = { band, stride, { rect->x, rect->y, rect->width, 0 } },
                      .source = source,
                      .band_height = band_height (stride),
                      .pixel_size = codec->from_size,
                      .codec = codec };
}

static void
input_slide (GgpuInput *input, int y)
{
  GeglRectangle *band = &input->held.rect;
  gboolean rises = band->height > 0 && y == band->y - 1;

  *band = input->rect;
  if (band->height > input->band_height)
    {
      band->y = rises ? y + 1 - input->band_height : y;
      band->height = input->band_height;
      gegl_rectangle_intersect (band, band, &input->rect);
    }
  ggpu_source_read (input->source, &input->held);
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

const guint8 *
ggpu_input_row (GgpuInput *input, int y)
{
  const GgpuView *held = &input->held;
  int row = input_map_row (input, y);

  if (row < 0)
    return NULL;
  y = input->rect.y + row;
  if (y < held->rect.y || y >= held->rect.y + held->rect.height)
    input_slide (input, y);
  return held->data + (gsize)(y - held->rect.y) * held->stride;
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
pixels_mirror_sized (guint8 *to, const guint8 *from, gsize pixel_size, int n)
{
  for (int i = 0; i < n; i++)
    memcpy (to + i * pixel_size, from - i * pixel_size, pixel_size);
}

/* Copies leftwards from `from`. */
static void
pixels_mirror (guint8 *to, const guint8 *from, gsize pixel_size, int n)
{
  if (pixel_size == 4)
    pixels_mirror_sized (to, from, 4, n);
  else if (pixel_size == 16)
    pixels_mirror_sized (to, from, 16, n);
  else
    pixels_mirror_sized (to, from, pixel_size, n);
}

/* Copies as many of `n` pixels as follow one rule, and returns how many. */
static int
bordered_row_copy_run (const GgpuBorderedRow *row, int position, int n, guint8 *to)
{
  gsize size = row->pixel_size;
  int first = ggpu_border_map (row->border, position, row->width);
  const guint8 *from = first < 0 ? row->constant : row->pixels + first * size;
  gboolean is_flat = first < 0 || row->border == GGPU_BORDER_CLAMP || row->width == 1;

  if ((position < 0 || position >= row->width) && is_flat)
    {
      n = position < 0 ? MIN (n, -position) : n;
      pixels_repeat (to, from, size, n);
    }
  else if (first > 0 && first != position && row->border != GGPU_BORDER_WRAP
           && ggpu_border_map (row->border, position + 1, row->width) < first)
    {
      n = MIN (n, first + 1);
      pixels_mirror (to, from, size, n);
    }
  else
    {
      gboolean turns = first == 0 && ggpu_border_map (row->border, position + 1, row->width) == 0;

      n = turns ? 1 : MIN (n, row->width - first);
      memcpy (to, from, n * size);
    }
  return n;
}

void
ggpu_bordered_row_copy (const GgpuBorderedRow *row, int position, int n, guint8 *to)
{
  for (int done = 0; done < n;)
    done += bordered_row_copy_run (row, position + done, n - done,
                                   to + (gsize)done * row->pixel_size);
}

const guint8 *
ggpu_input_span (GgpuInput *input, int x, int y, int n, guint8 *spare)
{
  const GgpuStep *step = input->codec->step;
  GgpuBorderedRow row = { ggpu_input_row (input, y), input->rect.width, input->pixel_size,
                          step->border, step->border_pixel };
  int position = x - input->rect.x;

  if (!row.pixels)
    pixels_repeat (spare, row.constant, row.pixel_size, n);
  else if (position >= 0 && position + n <= row.width)
    return row.pixels + (gsize)position * row.pixel_size;
  else
    ggpu_bordered_row_copy (&row, position, n, spare);
  return spare;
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
