/* Minima over any shape, taken as its horizontal runs, or chords. Each input row gets tables of its
 * minima over 1, 2, 4, ... pixels. Two overlapping entries give the minimum of a chord, which is
 * combined into the output row whose window has that chord on this row. */
#include "native/box/box.h"

#include <string.h>

static int
chord_level (int length)
{
  return (int)g_bit_storage (length) - 1;
}

static int
shape_count_levels (const GgpuShape *shape)
{
  int longest = 1;

  for (int i = 0; i < shape->n_chords; i++)
    longest = MAX (longest, shape->chords[i].length);
  return chord_level (longest) + 1;
}

static void
tables_build (const GgpuBoxPass *pass, guint8 *tables, gsize stride, int n_levels, int width)
{
  for (int level = 1; level < n_levels; level++)
    {
      const guint8 *below = tables + (level - 1) * stride;

      pass->combiner->pair (tables + level * stride, below,
                            below + (pass->pixel_size << (level - 1)),
                            (width + 1 - (1 << level)) * pass->pixel_size);
    }
}

static gboolean
pass_run (const GgpuTask *task, const GgpuBoxPass *pass)
{
  const GgpuShape *shape = task->step->shape;
  const GgpuHalo *halo = &task->step->halo;
  const GeglRectangle *block = &task->block;
  int width = block->width + halo->left + halo->right;
  int n_levels = shape_count_levels (shape);
  int n_rows = MIN (ggpu_halo_height (halo), block->height);
  gsize table_stride = ggpu_scratch_align (width * pass->pixel_size);
  gsize size = block->width * pass->pixel_size;
  gsize stride = ggpu_scratch_stride (size);
  guint8 *tables = ggpu_scratch_take (task->scratch, n_levels * table_stride);
  guint8 *ring = ggpu_scratch_take (task->scratch, n_rows * stride);
  gboolean needs_next_pass = FALSE;

  if (ggpu_scratch_failed (task->scratch))
    return FALSE;
  memset (ring, G_MAXUINT8, n_rows * stride);
  for (int y = -halo->top; y < block->height + halo->bottom; y++)
    {
      pass->read (task, block->x - halo->left, block->y + y, width, tables);
      tables_build (pass, tables, table_stride, n_levels, width);
      for (const GgpuChord *chord = shape->chords; chord < shape->chords + shape->n_chords; chord++)
        if (y - chord->dy >= 0 && y - chord->dy < block->height)
          {
            int level = chord_level (chord->length);
            guint8 *row = ring + (y - chord->dy) % n_rows * stride;
            const guint8 *left
                = tables + level * table_stride + (halo->left + chord->dx) * pass->pixel_size;

            pass->combiner->triple (row, row, left,
                                    left + (chord->length - (1 << level)) * pass->pixel_size, size);
          }
      if (y >= halo->bottom)
        {
          guint8 *row = ring + (y - halo->bottom) % n_rows * stride;

          needs_next_pass
              |= pass->write (task, block->x, block->y + y - halo->bottom, block->width, row);
          memset (row, G_MAXUINT8, size);
        }
    }
  return needs_next_pass;
}

static gboolean
chords_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_EXTREME;
}

static void
chords_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  gsize rows = MIN (ggpu_halo_height (&step->halo), needs->height);
  gsize tables
      = (gsize)shape_count_levels (step->shape) * (needs->width + ggpu_halo_width (&step->halo));

  needs->scratch = (rows * needs->width + tables) * (ggpu_step_working_size (step) + 1);
}

static void
chords_run (const GgpuTask *task)
{
  ggpu_box_passes_run (task, pass_run);
}

const GgpuMethod GGPU_ISA (ggpu_method_chords) = {
  .name = "chords",
  .accepts = chords_accepts,
  .size = chords_size,
  .run = chords_run,
};
