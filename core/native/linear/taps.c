/* Correlation with a matrix, tap by tap, from a ring of the window's rows. Zeros cost nothing. */
#include "native/linear/weighted-sum.h"
#include "native/rows/input.h"
#include "native/rows/row.h"

/* A weight that is not 0, and its place in the matrix. */
typedef struct
{
  int x;
  int y;
  double weight;
} Weight;

typedef struct
{
  int count;
  Weight entries[];
} Weights;

static gboolean
taps_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_DENSE;
}

static gsize
ring_stride (const GgpuStep *step, int width)
{
  return ggpu_step_working_stride (step, width + step->weights->width - 1);
}

static void
taps_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  gsize n_taps = ggpu_matrix_count_taps (step->weights);

  needs->shared = n_taps * sizeof (Weight);
  needs->scratch
      = n_taps * sizeof (GgpuTap) + (step->weights->height + 1) * ring_stride (step, needs->width);
}

static gpointer
taps_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  const GgpuMatrix *weights = step->weights;
  Weights *list
      = g_try_malloc0 (sizeof (Weights) + ggpu_matrix_count_taps (weights) * sizeof (Weight));

  for (int i = 0; list && i < (int)ggpu_matrix_size (weights); i++)
    if (weights->values[i] != 0)
      list->entries[list->count++]
          = (Weight){ i % weights->width, i / weights->width, weights->values[i] };
  return list;
}

static void
taps_run (const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const GgpuCodec *codec = task->input->codec;
  const Weights *list = task->prepared;
  const GeglRectangle *block = &task->block;
  int n_rows = step->weights->height;
  gsize pixel_size = codec->working_size;
  gsize stride = ring_stride (step, block->width);
  guint8 *ring = ggpu_scratch_take (task->scratch, n_rows * stride);
  guint8 *sum = ggpu_scratch_take (task->scratch, block->width * pixel_size);
  GgpuTap *taps = ggpu_scratch_take (task->scratch, list->count * sizeof (GgpuTap));

  if (ggpu_scratch_failed (task->scratch))
    return;
  for (int y = 1 - n_rows; y < block->height; y++)
    {
      int oldest = (y + n_rows) % n_rows;
      GgpuTap *end = taps;

      ggpu_row_read (task->input, block->x - step->halo.left, block->y + y + step->halo.bottom,
                     block->width + step->weights->width - 1,
                     ring + (y + n_rows - 1) % n_rows * stride);
      if (y < 0)
        continue;
      for (const Weight *entry = list->entries; entry < list->entries + list->count; entry++)
        {
          int row = oldest + entry->y - (oldest + entry->y < n_rows ? 0 : n_rows);

          end = ggpu_tap_append (end, ring + row * stride + entry->x * pixel_size, entry->weight);
        }
      ggpu_taps_sum (sum, taps, end, block->width * pixel_size, codec->is_double, FALSE);
      ggpu_row_write (task, block->x, block->y + y, block->width, sum);
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_taps) = {
  .name = "taps",
  .accepts = taps_accepts,
  .size = taps_size,
  .prepare = taps_prepare,
  .free_prepared = g_free,
  .run = taps_run,
};
