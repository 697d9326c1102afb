/* Reductions: the totals of one block. */
#include "native/rows/input.h"

static gboolean
reduce_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_REDUCE;
}

static void
pixels_sum (double *restrict totals, const float *restrict pixels, int n)
{
  for (int i = 0; i < n; i++)
    for (int c = 0; c < GGPU_REDUCE_CHANNELS; c++)
      totals[c] += pixels[i * GGPU_REDUCE_CHANNELS + c];
}

/* Both comparisons are false for NaN. */
static void
pixels_range (double *restrict totals, const float *restrict pixels, int n)
{
  double *greatest = totals + GGPU_REDUCE_CHANNELS;

  for (int i = 0; i < n; i++)
    for (int c = 0; c < GGPU_REDUCE_CHANNELS; c++)
      {
        double value = pixels[i * GGPU_REDUCE_CHANNELS + c];

        totals[c] = value < totals[c] ? value : totals[c];
        greatest[c] = value > greatest[c] ? value : greatest[c];
      }
}

static void
pixels_count (double *restrict totals, const float *restrict pixels, int n)
{
  for (int i = 0; i < n; i++)
    if (pixels[i] >= 0 && pixels[i] < GGPU_HISTOGRAM_BINS)
      totals[(int)pixels[i]]++;
}

static void
reduce_run (const GgpuTask *task)
{
  static void (*const kinds[]) (double *restrict, const float *restrict, int) = {
    [GGPU_REDUCE_SUM] = pixels_sum,
    [GGPU_REDUCE_RANGE] = pixels_range,
    [GGPU_REDUCE_HISTOGRAM] = pixels_count,
  };
  const GeglRectangle *block = &task->block;
  GgpuSpan span;

  for (int y = block->y; y < block->y + block->height; y++)
    for (ggpu_span_init (&span, task->input, block->x, y, block->width); ggpu_span_next (&span);)
      kinds[task->step->reduction->kind](task->totals, (const float *)span.pixels, span.n);
}

const GgpuMethod GGPU_ISA (ggpu_method_reduce) = {
  .name = "reduce",
  .accepts = reduce_accepts,
  .run = reduce_run,
};
