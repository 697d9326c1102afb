/* Dense correlation by FFT, a block at a time: see plan/fft.h. Like fft-transform.h, this is the
 * body of a file that has defined Real, REAL_MAX, REAL_MAX_EXP, FFT_PREPARE and FFT_RUN. */
#pragma once

#include "native/fft/fft-line.h"
#include "native/fft/fft-transform.h"
#include "native/fft/fft.h"
#include "native/rows/row.h"

/* Keeps the same place in each line out of the same set of the cache. */
enum
{
  LINE_GAP = 320 / sizeof (Real)
};

typedef struct
{
  GgpuFftBlocks blocks;
  GgpuFftSums sums;
  Transform transform;
  Leaf *spectrum;
} Prepared;

typedef struct
{
  const GgpuTask *task;
  const Prepared *prepared;
  GeglRectangle rect; /* Of the output. */
  int length;
  int first_channel;
  int n_lines;
  Real *lines;
  Real *row;
  Real limits[GGPU_MAX_CHANNELS];
  guint8 *marks; /* NULL, or for each place, a bit for each line whose window passes its limit. */
  Real *earlier; /* NULL, or like `lines`, the results of the limits before. */
  LineStats stats[GGPU_MAX_CHANNELS];
  Range ranges[GGPU_MAX_CHANNELS];
} Block;

/* A convolution with the kernel in reverse leaves a block's first result here. */
static int
result_offset (const GgpuMatrix *weights, int pitch)
{
  return (weights->height - 1) * pitch + weights->width - 1;
}

/* Fills `spectrum`. `line` is working memory. */
static void
kernel_transform (const Prepared *prepared, const GgpuMatrix *weights, int subset, Real *line,
                  Leaf *spectrum)
{
  int pitch = prepared->blocks.pitch;
  Real *last = line + result_offset (weights, pitch);

  memset (line, 0, sizeof (Real) * ggpu_fft_length (prepared->blocks.bits));
  for (int y = 0; y < weights->height; y++)
    for (int x = 0; x < weights->width; x++)
      {
        int index = y * weights->width + x;
        double weight = weights->values[index];

        last[-(y * pitch + x)] = subset == GGPU_FFT_WEIGHTS
                                     ? weight
                                     : weight != 0 && index / GGPU_FFT_SUBSET_SIZE == subset;
      }
  transform_kernel (&prepared->transform, line, spectrum);
}

gpointer
FFT_PREPARE (const GgpuStep *step, const GgpuFftBlocks *blocks)
{
  gsize header = sizeof (Prepared) + transform_size (blocks->bits);
  g_autofree Prepared *prepared
      = g_try_malloc (header + GGPU_SCRATCH_ALIGNMENT + spectrum_size (blocks->bits));
  g_autofree Real *line = g_try_new (Real, ggpu_fft_length (blocks->bits));

  if (!prepared || !line)
    return NULL;

  guint8 *end = (guint8 *)prepared + header;

  prepared->blocks = *blocks;
  prepared->sums = ggpu_fft_sums (step->weights);
  prepared->transform = transform_new (blocks->bits, prepared + 1);
  prepared->spectrum = (Leaf *)(end + -(guintptr)end % GGPU_SCRATCH_ALIGNMENT);
  kernel_transform (prepared, step->weights, GGPU_FFT_WEIGHTS, line, prepared->spectrum);
  return g_steal_pointer (&prepared);
}

static Real *
block_line (const Block *block, int line)
{
  return block->lines + (gsize)line * (block->length + LINE_GAP);
}

/* Copies `n` pixels between the block's row and its lines, from `offset` on. */
GGPU_INLINE void
row_copy_sized (const Block *block, int offset, int n, int channels, int first, int n_lines,
                gboolean to_lines)
{
  Real *restrict row = block->row + first;
  Real *restrict lines = block->lines + offset;
  gsize stride = block->length + LINE_GAP;

  for (int x = 0; x < n; x++)
    for (int c = 0; c < n_lines; c++)
      if (to_lines)
        lines[c * stride + x] = row[x * channels + c];
      else
        row[x * channels + c] = lines[c * stride + x];
}

GGPU_INLINE void
row_copy (const Block *block, int offset, int n, gboolean to_lines)
{
  int channels = block->task->step->from.channels;

  if (channels == 4 && block->n_lines == 4)
    row_copy_sized (block, offset, n, 4, 0, 4, to_lines);
  else if (channels == 4 && block->n_lines == 3)
    row_copy_sized (block, offset, n, 4, 0, 3, to_lines);
  else if (channels == 5 && block->n_lines == 5)
    row_copy_sized (block, offset, n, 5, 0, 5, to_lines);
  else if (channels == 3)
    row_copy_sized (block, offset, n, 3, 0, 3, to_lines);
  else if (channels == 1)
    row_copy_sized (block, offset, n, 1, 0, 1, to_lines);
  else
    row_copy_sized (block, offset, n, channels, block->first_channel, block->n_lines, to_lines);
}

/* Fills the lines and takes their statistics. With `clean`, what is above a line's limit becomes
 * 0, and is left out of them. Returns whether all is finite. */
static gboolean
block_load (Block *block, gboolean clean)
{
  const GgpuStep *step = block->task->step;
  int pitch = block->prepared->blocks.pitch;
  int width = block->rect.width + step->halo.left + step->halo.right;
  int height = block->rect.height + step->halo.top + step->halo.bottom;
  gboolean is_finite = TRUE;

  for (int c = 0; c < block->n_lines; c++)
    stats_init (&block->stats[c]);
  for (int y = 0; y < height; y++)
    {
      int room = y < height - 1 ? pitch : block->length - y * pitch;

      ggpu_row_read (block->task->input, block->rect.x - step->halo.left,
                     block->rect.y - step->halo.top + y, width, block->row);
      row_copy (block, y * pitch, width, TRUE);
      for (int c = 0; c < block->n_lines; c++)
        {
          Real *values = block_line (block, c) + y * pitch;

          if (clean)
            line_replace_above (values, width, block->limits[c], NAN);
          stats_add (&block->stats[c], values, width);
          if (clean)
            line_replace_above (values, width, block->limits[c], 0);
          memset (values + width, 0, sizeof (Real) * (room - width));
        }
    }
  for (int c = 0; c < block->n_lines; c++)
    is_finite &= stats_is_finite (&block->stats[c]);
  return is_finite;
}

/* Marks `bit` wherever the window holds a place with that bit in `above`. */
static void
block_spread_marks (const Block *block, const guint8 *above, guint8 bit, const Leaf *taps)
{
  const int length = block->length;
  Real *counts = block_line (block, 0);
  guint8 *marks = block->marks;

  for (int i = 0; i < length; i++)
    counts[i] = (above[i] & bit) != 0;
  transform_convolve (&block->prepared->transform, counts, taps);
  for (int i = 0; i < length; i++)
    marks[i] |= counts[i] > (Real)0.5 ? bit : 0;
}

/* Makes `marks` from the loaded lines, and loads those again, cleaned. Fails if memory has run out.
 */
static gboolean
block_apply_limits (Block *block)
{
  const int length = block->length;
  const GgpuMatrix *weights = block->task->step->weights;
  Leaf *taps = (Leaf *)block_line (block, 1);
  guint8 any = 0;

  if (!block->marks)
    block->marks = ggpu_scratch_take (block->task->scratch, 2 * (gsize)length);
  if (!block->marks)
    return FALSE;

  guint8 *above = block->marks + length;

  memset (block->marks, 0, 2 * (gsize)length);
  for (int c = 0; c < block->n_lines; c++)
    {
      const Real *line = block_line (block, c);
      const Real limit = block->limits[c];

      for (int i = 0; i < length; i++)
        any |= above[i] |= MAX (line[i], -line[i]) <= limit ? 0 : 1 << c;
    }

  for (int subset = 0; subset < ggpu_fft_count_subsets (weights); subset++)
    {
      kernel_transform (block->prepared, weights, subset, block_line (block, 0), taps);
      for (int c = 0; c < block->n_lines; c++)
        if (any >> c & 1)
          block_spread_marks (block, above, 1 << c, taps);
    }
  block_load (block, TRUE);
  return TRUE;
}

/* Lowers the limit of each line whose magnitudes are far apart, and returns whether any are. */
static gboolean
block_correlate (Block *block)
{
  const Prepared *prepared = block->prepared;
  const GgpuStep *step = block->task->step;
  gboolean is_far_apart = FALSE;

  for (int c = 0; c < block->n_lines; c++)
    {
      double noise = c == block->n_lines - 1 ? ggpu_fft_alpha_noise (step) : 0;
      Range range = range_new (&block->stats[c], &prepared->sums, noise);

      block->ranges[c] = range;
      if (range.next_limit > 0 && !ggpu_type_is_integer (step->from.type))
        {
          block->limits[c] = range.next_limit;
          is_far_apart = TRUE;
        }
      if (range.is_flat)
        continue;
      if (range.scale != 1)
        line_scale (block_line (block, c), block->length, range.scale);
      transform_convolve (&prepared->transform, block_line (block, c), prepared->spectrum);
    }
  return is_far_apart;
}

/* Finishes the results in the lines, and with `is_last` writes them. */
static void
block_finish (const Block *block, gboolean is_last)
{
  const GgpuStep *step = block->task->step;
  int pitch = block->prepared->blocks.pitch;
  int width = block->rect.width;

  for (int y = 0; y < block->rect.height; y++)
    {
      int offset = result_offset (step->weights, pitch) + y * pitch;

      for (int c = 0; c < block->n_lines; c++)
        {
          Real *values = block_line (block, c) + offset;

          line_finish (values, width, block->ranges[c]);
          for (int x = 0; block->marks && x < width; x++)
            if (block->marks[offset + x] >> c & 1)
              values[x] = block->earlier ? block->earlier[values - block->lines + x] : NAN;
        }
      if (!is_last)
        continue;
      row_copy (block, offset, width, FALSE);
      ggpu_row_write (block->task, block->rect.x, block->rect.y + y, width, block->row);
    }
}

static gboolean
block_keep_results (Block *block)
{
  gsize size = sizeof (Real) * (block->length + LINE_GAP) * block->n_lines;

  block_finish (block, FALSE);
  if (!block->earlier)
    block->earlier = ggpu_scratch_take (block->task->scratch, size);
  if (block->earlier)
    memcpy (block->earlier, block->lines, size);
  return block->earlier != NULL;
}

static void
block_run (Block *block)
{
  block->marks = NULL;
  block->earlier = NULL;
  for (int c = 0; c < block->n_lines; c++)
    block->limits[c] = REAL_MAX;
  if (!block_load (block, FALSE) && !block_apply_limits (block))
    return;
  while (block_correlate (block))
    {
      if (!block_keep_results (block))
        return;
      block_load (block, FALSE);
      if (!block_apply_limits (block))
        return;
    }
  block_finish (block, TRUE);
}

void
FFT_RUN (const GgpuTask *task)
{
  const Prepared *prepared = task->prepared;
  const GeglRectangle *rect = &task->block;
  GeglRectangle cell = { rect->x, rect->y, prepared->blocks.width, prepared->blocks.height };
  GgpuGrid grid = ggpu_grid_new (rect, &cell);
  Block block = {
    .task = task,
    .prepared = prepared,
    .length = ggpu_fft_length (prepared->blocks.bits),
    .first_channel = ggpu_step_first_channel (task->step),
    .n_lines = ggpu_step_count_channels (task->step),
  };

  block.lines = ggpu_scratch_take (task->scratch, sizeof (Real) * (block.length + LINE_GAP)
                                                      * ggpu_fft_count_lines (task->step));
  block.row = ggpu_scratch_take (task->scratch, sizeof (Real) * prepared->blocks.pitch
                                                    * task->step->from.channels);
  for (int i = 0; i < grid.n_cells && !ggpu_scratch_failed (task->scratch); i++)
    {
      guint mark = ggpu_scratch_mark (task->scratch);

      block.rect = ggpu_grid_cell (&grid, i);
      block_run (&block);
      ggpu_scratch_rewind (task->scratch, mark);
    }
}
