/* Extension: copies stored pixels onto a transparent ground, and gives them alpha. */
#include "native/rows/input.h"

static gboolean
extend_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_EXTEND;
}

/* A row of `n` equal pixels, or NULL. */
static guint8 *
row_take (const GgpuTask *task, const guint8 *pixel, int n)
{
  const gssize size = ggpu_pixel_size (&task->step->to);
  guint8 *row = ggpu_scratch_take (task->scratch, n * size);

  if (row)
    ggpu_pixels_copy (row, size, pixel, 0, n, size);
  return row;
}

/* Copies the pixels over opaque ones, whose alpha stays if they have none. */
static void
inside_write (const GgpuTask *task, int x, int y, int n, guint8 *opaque)
{
  const GgpuCodec *codec = task->input->codec;
  GgpuSpan span;

  for (ggpu_span_init (&span, task->input, x, y, n); ggpu_span_next (&span);)
    {
      if (!task->step->from.has_alpha)
        ggpu_pixels_copy (opaque, codec->to_size, span.pixels, codec->from_size, span.n,
                          codec->from_size);
      ggpu_tile_map_write (task->output, x + span.done, y, span.n,
                           task->step->from.has_alpha ? span.pixels : opaque);
    }
}

static void
extend_run (const GgpuTask *task)
{
  const GeglRectangle *block = &task->block;
  guint8 pixel[GGPU_MAX_PIXEL_SIZE];
  GeglRectangle inside;

  ggpu_pixel_store_value (&task->step->to, 0, pixel);
  gegl_rectangle_intersect (&inside, block, &task->input->rect);

  guint8 *opaque = row_take (task, pixel, GGPU_CHUNK);
  const guint8 *outside = row_take (task, task->step->border_pixel, block->width);
  const int before = inside.x - block->x;
  const int after = block->width - before - inside.width;

  if (ggpu_scratch_failed (task->scratch))
    return;
  for (int y = block->y; y < block->y + block->height; y++)
    if (y < inside.y || y >= inside.y + inside.height)
      ggpu_tile_map_write (task->output, block->x, y, block->width, outside);
    else
      {
        ggpu_tile_map_write (task->output, block->x, y, before, outside);
        inside_write (task, inside.x, y, inside.width, opaque);
        ggpu_tile_map_write (task->output, inside.x + inside.width, y, after, outside);
      }
}

const GgpuMethod GGPU_ISA (ggpu_method_extend) = {
  .name = "extend",
  .accepts = extend_accepts,
  .run = extend_run,
};
