/* The bilateral primitive. The window's rows lie in a ring, with a plane for each channel, and a
 * vector holds neighbouring results. With a spacing, each set of rows that share their taps is made
 * in turn. */
#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

enum
{
  MOST_WIDTH = 512 /* The ring then stays in the cache. */
};

/* A weight below 2 to this power counts as that much, so that none is denormal. */
#define LEAST_EXPONENT (-80.0F)

typedef struct
{
  const GgpuTask *task;
  int radius; /* In taps. */
  int n_rows;
  gsize stride; /* Between planes, in floats. */
  float *planes;
  float *pixels;      /* A row, with its channels side by side. */
  const float **rows; /* The window's, from the top, each at the block's first column. */
  int *reaches;       /* How far each of them reaches to the left and to the right, in taps. */
  float *nearness;    /* The logarithm of each tap's weight by its offset, row after row. */
} Ring;

static gboolean
bilateral_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_BILATERAL;
}

static gsize
plane_size (const GgpuStep *step, int width)
{
  return ggpu_scratch_stride ((width + ggpu_halo_width (&step->halo) + GGPU_LANES)
                              * sizeof (float));
}

static void
bilateral_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  int n_rows = 2 * (step->halo.top / step->spacing) + 1;

  needs->width = MIN (needs->width, MOST_WIDTH);
  needs->scratch = plane_size (step, needs->width) * step->from.channels * (n_rows + 1);
}

static gboolean
ring_init (Ring *ring, const GgpuTask *task)
{
  const GgpuStep *step = task->step;
  const int radius = step->halo.top / step->spacing;
  const gsize n_rows = 2 * radius + 1;
  const gsize plane = plane_size (step, task->block.width);
  const gsize row_size = plane * step->from.channels;

  *ring = (Ring){ task, radius, (int)n_rows, plane / sizeof (float) };
  ring->planes = ggpu_scratch_take (task->scratch, n_rows * row_size);
  ring->pixels = ggpu_scratch_take (task->scratch, row_size);
  ring->rows = ggpu_scratch_take (task->scratch, n_rows * sizeof *ring->rows);
  ring->reaches = ggpu_scratch_take (task->scratch, n_rows * sizeof (int));
  ring->nearness = ggpu_scratch_take (task->scratch, n_rows * n_rows * sizeof (float));
  if (ggpu_scratch_failed (task->scratch))
    return FALSE;

  float *nearness = ring->nearness;

  /* The last vector of a row runs on into this. */
  memset (ring->planes, 0, n_rows * row_size);
  for (int dy = -radius; dy <= radius; dy++)
    {
      int reach = ring->reaches[dy + radius] = ggpu_step_lattice_reach (step, dy);

      for (int dx = -reach; dx <= reach; dx++)
        *nearness++ = (float)(-step->falloff * step->spacing * step->spacing * (dx * dx + dy * dy));
    }
  return TRUE;
}

/* Reads the picture's row `y` in place of the oldest. `count` rows have come before it. */
GGPU_INLINE void
ring_read (const Ring *ring, int y, int count, const int channels)
{
  const GgpuTask *task = ring->task;
  const int margin = task->step->halo.left;
  const int width = task->block.width + 2 * margin;
  float *planes = ring->planes + ring->stride * channels * (count % ring->n_rows);

  ggpu_row_read (task->input, task->block.x - margin, y, width, ring->pixels);
  for (int c = 0; c < channels; c++)
    for (int x = 0; x < width; x++)
      planes[c * ring->stride + x] = ring->pixels[x * channels + c];
  memmove (ring->rows, ring->rows + 1, (ring->n_rows - 1) * sizeof *ring->rows);
  ring->rows[ring->n_rows - 1] = planes + margin;
}

/* 2 to the power x, for x up to 0, within 4 parts in a million. */
GGPU_INLINE GgpuFloats
floats_exp2 (GgpuFloats x)
{
  const float rounder = 0x1.8p23F; /* A sum with it has the nearest integer in its low bits. */

#ifdef GGPU_ISA_AVX2
  x = _mm256_max_ps (x, ggpu_floats_of (LEAST_EXPONENT));
#elif defined GGPU_ISA_NEON
  x = vmaxnmq_f32 (x, ggpu_floats_of (LEAST_EXPONENT));
#else
  x = ggpu_floats_select (x > LEAST_EXPONENT, x, ggpu_floats_of (LEAST_EXPONENT));
#endif

  GgpuFloats whole = x + rounder;
  GgpuFloats f = x - (whole - rounder);
  GgpuFloats power
      = (((0.009570102F * f + 0.05591786F) * f + 0.24024745F) * f + 0.6931218F) * f + 0.99999928F;

  return (GgpuFloats)((GgpuU32s)power + ((GgpuU32s)whole << 23));
}

/* The sums of a vector of results, from the block's column `x` on. */
GGPU_INLINE void
ring_sum (const Ring *ring, int x, GgpuFloats *sums, const int colours)
{
  const gsize stride = ring->stride;
  const gssize spacing = ring->task->step->spacing;
  const float *nearness = ring->nearness;
  GgpuFloats centre[GGPU_MAX_CHANNELS];

  for (int c = 0; c <= colours; c++)
    {
      centre[c] = GGPU_AT (const GgpuFloats, ring->rows[ring->radius] + c * stride + x);
      sums[c] = ggpu_floats_of (0);
    }
  for (int row = 0; row < ring->n_rows; row++)
    {
      const float *tap = ring->rows[row] + x - ring->reaches[row] * spacing;

      for (int left = 2 * ring->reaches[row]; left >= 0; left--, tap += spacing)
        {
          GgpuFloats differences[GGPU_MAX_CHANNELS];

          for (int c = 0; c < colours; c++)
            differences[c] = GGPU_AT (const GgpuFloats, tap + c * stride) - centre[c];

          GgpuFloats distance = colours > 1 ? ggpu_floats_abs (differences[0]) : differences[0];

          for (int c = 1; c < colours; c++)
            distance += ggpu_floats_abs (differences[c]);

          GgpuFloats weight = floats_exp2 (*nearness++ - distance * distance)
                              * GGPU_AT (const GgpuFloats, tap + colours * stride);

          for (int c = 0; c < colours; c++)
            sums[c] += weight * differences[c];
          sums[colours] += weight;
        }
    }
}

GGPU_INLINE void
ring_write (const Ring *ring, int y, const int channels)
{
  const GeglRectangle *block = &ring->task->block;

  for (int x = 0; x < block->width; x += GGPU_LANES)
    {
      GgpuFloats sums[GGPU_MAX_CHANNELS];

      ring_sum (ring, x, sums, channels - 1);
      for (int lane = 0; lane < GGPU_LANES; lane++)
        for (int c = 0; c < channels; c++)
          ring->pixels[(x + lane) * channels + c] = sums[c][lane];
    }
  ggpu_row_write (ring->task, block->x, y, block->width, ring->pixels);
}

GGPU_INLINE void
ring_run (const Ring *ring, const int channels)
{
  const GeglRectangle *block = &ring->task->block;
  const int spacing = ring->task->step->spacing;
  const int reach = ring->radius * spacing;

  for (int first = block->y; first < block->y + MIN (spacing, block->height); first++)
    for (int y = first - 2 * reach, count = 0; y < block->y + block->height; y += spacing)
      {
        ring_read (ring, y + reach, count++, channels);
        if (y >= first)
          ring_write (ring, y, channels);
      }
}

static void
bilateral_run (const GgpuTask *task)
{
  Ring ring;

  if (!ring_init (&ring, task))
    return;
  if (task->step->from.channels == 2)
    ring_run (&ring, 2);
  else if (task->step->from.channels == 4)
    ring_run (&ring, 4);
  else
    ring_run (&ring, 5);
}

const GgpuMethod GGPU_ISA (ggpu_method_bilateral) = {
  .name = "bilateral",
  .accepts = bilateral_accepts,
  .size = bilateral_size,
  .run = bilateral_run,
};
