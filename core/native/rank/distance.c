/* One pass of a squared distance transform, by trying each offset on a vector of pixels. Offsets
 * are tried outwards, and those that can't lower any pixel are left out. So the inside of a shape
 * and the empty space round it cost next to nothing. */
#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

enum
{
  VECTORS = 8,
  RUN = VECTORS * GGPU_LANES, /* The pixels that are made together. */
  BOUND_TURNS = 8,            /* How many offsets share one look at the largest result. */
};

/* A run, and its neighbours along the step's axis. */
typedef struct
{
  const float *values;
  gssize step;
  const float *floors; /* No value of the run at an offset is less than its floor. */
  gssize floor_step;
} Line;

static gboolean
distance_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_DISTANCE;
}

/* In floats, for whole runs. */
static gsize
window_stride (const GgpuStep *step, int width)
{
  return ggpu_step_working_stride (step, width + 2 * step->halo.left + 2 * RUN) / sizeof (float);
}

static void
distance_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch = (window_stride (step, needs->width) + 1) * sizeof (float)
                   * (needs->height + 2 * step->halo.top);
}

GGPU_INLINE GgpuFloats
floats_lesser (GgpuFloats a, GgpuFloats b)
{
  return (GgpuFloats)ggpu_floats_select (a < b, a, b);
}

/* The least of `n` values, rounded up to whole vectors, each times `sign`. */
GGPU_INLINE float
values_least (const float *values, int n, float sign)
{
  GgpuFloats lanes = ggpu_floats_of (INFINITY);
  float least = INFINITY;

  for (int i = 0; i < n; i += GGPU_LANES)
    lanes = floats_lesser (sign * GGPU_AT (const GgpuFloats, values + i), lanes);
  for (int i = 0; i < GGPU_LANES; i++)
    least = MIN (lanes[i], least);
  return least;
}

static void
line_measure (const Line *line, int reach, float *results)
{
  float most = (float)((reach + 1) * (reach + 1));
  GgpuFloats best[VECTORS];

  for (int i = 0; i < VECTORS; i++)
    best[i] = ggpu_floats_of (most);
  for (int turn = 0, offset = 0; turn <= 2 * reach; turn++, offset = (offset <= 0) - offset)
    {
      const float square = (float)(offset * offset);
      const float *values = line->values + offset * line->step;

      if (square >= most)
        break;
      if (square + line->floors[offset * line->floor_step] >= most)
        continue;
#pragma GCC unroll 8
      for (gsize i = 0; i < VECTORS; i++)
        best[i]
            = floats_lesser (GGPU_AT (const GgpuFloats, values + i * GGPU_LANES) + square, best[i]);
      if (turn % BOUND_TURNS == 0)
        most = -values_least (memcpy (results, best, sizeof best), RUN, -1);
    }
  memcpy (results, best, sizeof best);
}

static void
distance_run (const GgpuTask *task)
{
  const GgpuHalo *halo = &task->step->halo;
  const GeglRectangle *block = &task->block;
  const int width = block->width + 2 * halo->left;
  const int height = block->height + 2 * halo->top;
  const gsize stride = window_stride (task->step, block->width);
  float *window = ggpu_scratch_take (task->scratch, stride * height * sizeof (float));
  float *floors = ggpu_scratch_take (task->scratch, height * sizeof (float));
  float results[RUN];

  if (ggpu_scratch_failed (task->scratch))
    return;
  for (int y = 0; y < height; y++)
    {
      float *row = window + y * stride;

      ggpu_row_read (task->input, block->x - halo->left, block->y - halo->top + y, width, row);
      memset (row + width, 0, (stride - width) * sizeof (float));
    }
  for (int x = 0; x < block->width; x += RUN)
    {
      for (int y = 0; y < height; y++)
        floors[y] = values_least (window + y * stride + x, RUN + 2 * halo->left, 1);
      for (int y = 0; y < block->height; y++)
        {
          const Line line
              = { window + (y + halo->top) * stride + x + halo->left,
                  halo->top > 0 ? (gssize)stride : 1, floors + y + halo->top, halo->top > 0 };

          line_measure (&line, halo->left + halo->top, results);
          ggpu_tile_map_write (task->output, block->x + x, block->y + y,
                               MIN (block->width - x, RUN), (const guint8 *)results);
        }
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_distance) = {
  .name = "distance",
  .accepts = distance_accepts,
  .size = distance_size,
  .run = distance_run,
};
