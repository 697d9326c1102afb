/* When dense correlation goes by FFT, and in which blocks. */
#include "native/fft/fft.h"

#include <math.h>

enum
{
  USUAL_SIDE = 4096, /* Of the picture for which the method is chosen. */
};

/* Nanoseconds for one number. Only the ratios count. */
#define TAP_COST 0.03   /* A tap of the direct method. */
#define LEVEL_COST 0.1  /* A level of the transform, there and back. */
#define COPY_COST 1.0   /* Into a line and out of it. */
#define SHARED_COST 6.0 /* The kernel's transform, in fresh memory. */

typedef struct
{
  GgpuFftDemand demand;
  int n_threads;
} Demand;

static GgpuBlockNeeds
blocks_needs (const GgpuStep *step, const GgpuFftBlocks *blocks)
{
  gsize line = (gsize)ggpu_fft_length (blocks->bits)
               * (ggpu_step_needs_double (step) ? sizeof (double) : sizeof (float));

  return (GgpuBlockNeeds){ blocks->width, blocks->height,
                           line * ggpu_fft_count_lines (step) + line / 2, 2 * line + line / 8 };
}

/* The time until the last thread ends. Large blocks waste less, but fewer of them fit in memory. */
static double
blocks_time (const GgpuFftDemand *demand, const GgpuFftBlocks *blocks)
{
  const GgpuStep *step = demand->step;
  GgpuBlockNeeds needs = blocks_needs (step, blocks);
  double output = (double)blocks->width * blocks->height * ggpu_pixel_size (&step->to);
  double fit = ((double)GGPU_NATIVE_MEMORY - needs.shared) / (needs.scratch + output);
  double threads = fit >= 1 ? MIN (floor (fit), ((const Demand *)demand)->n_threads) : 0.1;
  double line_cost = (COPY_COST + LEVEL_COST * blocks->bits) * ggpu_step_count_channels (step);

  return ggpu_fft_length (blocks->bits)
         * (SHARED_COST + ceil (blocks->count / threads) * line_cost);
}

static Demand
demand_new (const GgpuStep *step, int width, int height)
{
  return (Demand){ { step, width, height, GGPU_TILE, GGPU_TILE, blocks_time },
                   ggpu_count_threads () };
}

static gboolean
fft_accepts (const GgpuStep *step)
{
  if (step->primitive != GGPU_PRIMITIVE_DENSE || step->is_direct)
    return FALSE;

  double direct = TAP_COST * ggpu_matrix_count_taps (step->weights) * step->from.channels;

  if (direct < COPY_COST)
    return FALSE;

  Demand demand = demand_new (step, USUAL_SIDE, USUAL_SIDE);

  return ggpu_fft_blocks_choose (&demand.demand).cost
         < direct * USUAL_SIDE * USUAL_SIDE / demand.n_threads;
}

/* The renderer's grid starts at the area's first tile. */
static void
fft_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  Demand demand = demand_new (step, area->width + (int)((guint)area->x % GGPU_TILE),
                              area->height + (int)((guint)area->y % GGPU_TILE));
  GgpuFftBlocks blocks = ggpu_fft_blocks_choose (&demand.demand);

  *needs = blocks_needs (step, &blocks);
}

static double
blocks_count (const GgpuFftDemand *demand, const GgpuFftBlocks *blocks)
{
  return blocks->count;
}

static gpointer
fft_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  GgpuFftBlocks blocks = ggpu_fft_blocks_choose (
      &(GgpuFftDemand){ step, needs->width, needs->height, 1, 1, blocks_count });

  return ggpu_step_needs_double (step) ? ggpu_fft_prepare_double (step, &blocks)
                                       : ggpu_fft_prepare_float (step, &blocks);
}

static void
fft_run (const GgpuTask *task)
{
  if (ggpu_step_needs_double (task->step))
    ggpu_fft_run_double (task);
  else
    ggpu_fft_run_float (task);
}

const GgpuMethod GGPU_ISA (ggpu_method_fft) = {
  .name = "fft",
  .accepts = fft_accepts,
  .size = fft_size,
  .prepare = fft_prepare,
  .free_prepared = g_free,
  .owns_blocks = TRUE,
  .run = fft_run,
};
