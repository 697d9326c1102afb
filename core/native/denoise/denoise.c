/* The denoise primitive: see plan/denoise.h. The lanes of a vector are neighbouring blocks, or
 * pixels. Loops run on to the end of their last vector, into the rows' padding. */
#include "plan/denoise.h"

#include "native/rows/input.h"
#include "native/rows/row.h"
#include "native/vector.h"

#include <stdbool.h>

typedef float lanes __attribute__ ((vector_size (GGPU_VECTOR_SIZE)));

#define ALL(number) ((float)(number) - (lanes){ 0 })
#define IF_PRESENT(a, b, c) ggpu_floats_select (floats_are_nan (a), c, b)
#define ANY_MISSING(a) ggpu_bytes_any ((GgpuBytes)floats_are_nan (a))
#define LANES_AT(address) GGPU_AT (const GgpuFloats, address)
#define GLOBAL
#define INLINE GGPU_INLINE
#define UNROLL _Pragma ("GCC unroll 25")

GGPU_INLINE GgpuInts
floats_are_nan (GgpuFloats v)
{
  return v != v; /* NOLINT(misc-redundant-expression) */
}

INLINE lanes
reciprocal (lanes a)
{
  return 1.0f / a;
}

#include "denoise-lanes.h"

enum
{
  STRIP = 2 * GGPU_LANES, /* The pixels across one vector of blocks. */
  PADDING = 2 * STRIP,
};

typedef struct
{
  float *values;
  int stride;
  int size; /* Of one plane. */
} Planes;

typedef struct
{
  lanes noisy[BAND_ROWS];
  lanes pilot[BAND_ROWS];
  lanes sums[BAND_ROWS];
  lanes weights[BAND_ROWS / 2];
} Band;

/* A pass walks down all strips side by side, in rounds of eight rows. */
typedef struct
{
  const float *noisy;
  const float *pilot;
  float *result; /* It may be `noisy`. */
  int stride;
  GeglRectangle rect;
  int n_strips;
  Band (*bands)[8]; /* For each strip. */
  float *rows;      /* [8][9][n_strips * GGPU_LANES]: a round's results of row_from_bands(). */
} Pass;

static Planes
planes_take (GgpuScratch *scratch, const GgpuDenoiseLevel *level, int count)
{
  int stride
      = (int)(ggpu_scratch_stride ((level->width + PADDING) * sizeof (float)) / sizeof (float));
  int size = stride * level->height;

  return (Planes){ ggpu_scratch_take (scratch, sizeof (float) * size * count), stride, size };
}

static float *
planes_at (const Planes *planes, int plane, int x, int y)
{
  return planes->values + (gssize)plane * planes->size + (gssize)y * planes->stride + x;
}

/* The values at the even and the odd places of a strip. */
INLINE void
pairs_load (const float *from, lanes *pair)
{
  lanes low = LANES_AT (from);
  lanes high = LANES_AT (from + GGPU_LANES);

#if GGPU_VECTOR_SIZE == 32
  pair[0] = GGPU_SHUFFLE_TWO (low, high, 0, 2, 4, 6, 8, 10, 12, 14);
  pair[1] = GGPU_SHUFFLE_TWO (low, high, 1, 3, 5, 7, 9, 11, 13, 15);
#else
  pair[0] = GGPU_SHUFFLE_TWO (low, high, 0, 2, 4, 6);
  pair[1] = GGPU_SHUFFLE_TWO (low, high, 1, 3, 5, 7);
#endif
}

/* Adds to them, from `from` into `to`. */
INLINE void
pairs_add (const float *from, lanes even, lanes odd, float *to)
{
#if GGPU_VECTOR_SIZE == 32
  lanes low = GGPU_SHUFFLE_TWO (even, odd, 0, 8, 1, 9, 2, 10, 3, 11);
  lanes high = GGPU_SHUFFLE_TWO (even, odd, 4, 12, 5, 13, 6, 14, 7, 15);
#else
  lanes low = GGPU_SHUFFLE_TWO (even, odd, 0, 4, 1, 5);
  lanes high = GGPU_SHUFFLE_TWO (even, odd, 2, 6, 3, 7);
#endif

  GGPU_AT (GgpuFloats, to) = LANES_AT (from) + low;
  GGPU_AT (GgpuFloats, to + GGPU_LANES) = LANES_AT (from + GGPU_LANES) + high;
}

INLINE void
row_transform (const float *from, lanes *t)
{
  lanes v[8];

  UNROLL
  for (int i = 0; i < 8; i += 2)
    pairs_load (from + i, v + i);
  ggpu_prefetch (from, 2 * STRIP * sizeof (float));
  bands_from_row (v, t);
}

/* Finishes the eight rows from `y` in one strip. */
INLINE void
strip_advance (const Pass *pass, int strip, int y, bool has_pilot)
{
  Band *bands = pass->bands[strip];
  lanes noise[8][8];
  lanes variances[4][8];

  for (int row = 0; row < 8; row++)
    {
      int last = pass->rect.y + pass->rect.height + KEPT_ROWS - 1;
      int at = MIN (y + KEPT_ROWS + row, last) * pass->stride + pass->rect.x - KEPT_ROWS
               + strip * STRIP;
      lanes t[8];

      row_transform (pass->noisy + at, t);
      UNROLL
      for (int i = 0; i < 8; i++)
        bands[i].noisy[KEPT_ROWS + row] = t[i];
      if (!has_pilot)
        continue;
      row_transform (pass->pilot + at, t);
      UNROLL
      for (int i = 0; i < 8; i++)
        bands[i].pilot[KEPT_ROWS + row] = t[i];
    }
  for (int i = 0; i < 8; i++)
    {
      Band *band = &bands[i];
      lanes own[8];
      lanes variance[4];

      band_advance (band->noisy, band->pilot, band->sums, band->weights, has_pilot, i == 0, own,
                    variance);
      UNROLL
      for (int row = 0; row < 8; row++)
        {
          noise[row][i] = own[row];
          variances[row / 2][i] = variance[row / 2];
        }
    }
  for (int row = 0; row < 8; row++)
    {
      lanes v[9];

      row_from_bands (noise[row], variances[row / 2], v);
      UNROLL
      for (int i = 0; i < 9; i++)
        GGPU_AT (GgpuFloats,
                 pass->rows + (gssize)((row * 9 + i) * pass->n_strips + strip) * GGPU_LANES)
            = v[i];
    }
}

/* Averages the four columns of blocks over each pixel, and takes that noise away. */
static void
row_finish (const Pass *pass, int row, int y)
{
  gssize length = (gssize)pass->n_strips * GGPU_LANES;
  const float *blocks = pass->rows + 9 * length * row + 3;
  int at = y * pass->stride + pass->rect.x;

  for (int x = 0; x < pass->rect.width; x += STRIP, blocks += GGPU_LANES)
    {
      lanes even = LANES_AT (blocks);
      lanes odd = LANES_AT (blocks + length);
      lanes weight = LANES_AT (blocks + 8 * length);

      UNROLL
      for (int i = 1; i < 4; i++)
        {
          even += LANES_AT (blocks + length * 2 * i - i);
          odd += LANES_AT (blocks + length * (2 * i + 1) - i);
          weight += LANES_AT (blocks + 8 * length - i);
        }
      weight = -reciprocal (weight);
      pairs_add (pass->noisy + at + x, even * weight, odd * weight, pass->result + at + x);
    }
}

static int
strips_count (int width)
{
  return ggpu_divide_up (width + KEPT_ROWS, STRIP);
}

static void
pass_run (Pass *pass)
{
  int bottom = pass->rect.y + pass->rect.height;

  pass->n_strips = strips_count (pass->rect.width);
  memset (pass->bands, 0, pass->n_strips * sizeof *pass->bands);
  for (int y = pass->rect.y - 2 * KEPT_ROWS; y < bottom; y += 8)
    {
      for (int strip = 0; strip < pass->n_strips; strip++)
        if (pass->pilot)
          strip_advance (pass, strip, y, true);
        else
          strip_advance (pass, strip, y, false);
      for (int row = MAX (pass->rect.y - y, 0); row < MIN (bottom - y, 8); row++)
        row_finish (pass, row, y + row);
    }
}

/* Both passes on one plane, in place. `pass` brings the working memory. */
static void
plane_denoise (Pass *pass, const GgpuDenoiseLevel *level, float *plane, int stride, float *pilot)
{
  *pass = (Pass){ plane, NULL, pilot, stride, level->pilot, 0, pass->bands, pass->rows };
  pass_run (pass);
  *pass = (Pass){ plane, pilot, plane, stride, level->result, 0, pass->bands, pass->rows };
  pass_run (pass);
}

/* The four values of `fine` for each of a vector of the next level. */
INLINE void
fours_load (const Planes *fine, int plane, int x, int y, lanes *four)
{
  pairs_load (planes_at (fine, plane, 2 * x, 2 * y), four);
  pairs_load (planes_at (fine, plane, 2 * x, 2 * y + 1), four + 2);
}

static void
plane_halve (const Planes *fine, const Planes *coarse, int plane, const GgpuDenoiseLevel *level)
{
  for (int y = 0; y < level->height; y++)
    for (int x = 0; x < level->width; x += GGPU_LANES)
      {
        lanes four[4];

        fours_load (fine, plane, x, y, four);
        GGPU_AT (GgpuFloats, planes_at (coarse, plane, x, y)) = halve (four);
      }
}

/* Turns `coarse` into corrections, and adds those to `fine`. */
static void
plane_correct (const Planes *fine, const Planes *coarse, int plane, const GgpuDenoiseLevel *level)
{
  GeglRectangle rect = ggpu_rect_halve (&level->result);

  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x += GGPU_LANES)
      {
        float *at = planes_at (coarse, plane, x, y);
        lanes four[4];

        fours_load (fine, plane, x, y, four);
        GGPU_AT (GgpuFloats, at) = correction (LANES_AT (at), four);
      }
  rect = level->corrected;
  for (int y = rect.y; y < rect.y + rect.height; y++)
    for (int x = rect.x; x < rect.x + rect.width; x += STRIP)
      {
        const float *centre = planes_at (coarse, plane, x / 2 - 1, y / 2);
        int near = y % 2 ? coarse->stride : -coarse->stride;
        float *at = planes_at (fine, plane, x, y);
        lanes v[3];

        UNROLL
        for (int i = 0; i < 3; i++)
          v[i] = enlarge (LANES_AT (centre + near + i), LANES_AT (centre + i),
                          LANES_AT (centre - near + i));
        pairs_add (at, enlarge (v[0], v[1], v[2]), enlarge (v[2], v[1], v[0]), at);
      }
}

INLINE void
planes_read (const GgpuTask *task, const GgpuPyramid *pyramid, const Planes *planes, int count,
             float *restrict row)
{
  const GgpuDenoiseLevel *level = pyramid->levels;

  for (int y = 0; y < level->height; y++)
    {
      float *to = planes_at (planes, 0, 0, y);

      ggpu_row_read (task->input, pyramid->x, pyramid->y + y, level->width, row);
      for (int c = 0; c < count; c++)
        for (int x = 0; x < level->width; x++)
          to[c * planes->size + x] = row[x * count + c];
    }
}

INLINE void
planes_write (const GgpuTask *task, const GgpuPyramid *pyramid, const Planes *planes, int count,
              float *row)
{
  const GeglRectangle *block = &task->block;

  for (int y = block->y; y < block->y + block->height; y++)
    {
      const float *from = planes_at (planes, 0, block->x - pyramid->x, y - pyramid->y);

      for (int x = 0; x < block->width; x += GGPU_LANES)
        {
          lanes pixels[GGPU_DENOISE_MOST_PLANES];

          smooth (from + x, planes->stride, planes->size, count, pixels);
          UNROLL
          for (int i = 0; i < GGPU_LANES * count; i++)
            row[x * count + i] = pixels[i % count][i / count];
        }
      ggpu_row_write (task, block->x, y, block->width, row);
    }
}

/* Calls one of those two with a constant `count`, so that it unrolls. */
#define WITH_CONSTANT_COUNT(function, task, pyramid, planes, count, row) \
  ((count) == 1   ? function (task, pyramid, planes, 1, row)             \
   : (count) == 3 ? function (task, pyramid, planes, 3, row)             \
                  : function (task, pyramid, planes, 4, row))

static void
denoise_run (const GgpuTask *task)
{
  GgpuPyramid pyramid = ggpu_pyramid_new (&task->block, task->bounds);
  const GgpuDenoiseLevel *levels = pyramid.levels;
  int count = task->step->from.channels;
  gsize n_strips = strips_count (levels->pilot.width);
  Pass pass = { .bands = ggpu_scratch_take (task->scratch, n_strips * sizeof *pass.bands),
                .rows = ggpu_scratch_take (task->scratch, n_strips * sizeof (lanes[8][9])) };
  float *row = ggpu_scratch_take (task->scratch, sizeof (float) * count * levels->width);
  float *pilot = planes_take (task->scratch, levels, 1).values;
  Planes planes[GGPU_DENOISE_LEVELS];

  for (int i = 0; i < GGPU_DENOISE_LEVELS; i++)
    planes[i] = planes_take (task->scratch, &levels[i], count);
  if (ggpu_scratch_failed (task->scratch))
    return;

  /* Spare lanes read beyond what is made. A stale NaN there would only cost time. */
  memset (pilot, 0, planes->size * sizeof (float));
  WITH_CONSTANT_COUNT (planes_read, task, &pyramid, planes, count, row);
  for (int c = 0; c < count; c++)
    {
      for (int i = 1; i < GGPU_DENOISE_LEVELS; i++)
        plane_halve (&planes[i - 1], &planes[i], c, &levels[i]);
      for (int i = GGPU_DENOISE_LEVELS - 1; i >= 0; i--)
        {
          plane_denoise (&pass, &levels[i], planes_at (&planes[i], c, 0, 0), planes[i].stride,
                         pilot);
          if (i + 1 < GGPU_DENOISE_LEVELS)
            plane_correct (&planes[i], &planes[i + 1], c, &levels[i]);
        }
    }
  WITH_CONSTANT_COUNT (planes_write, task, &pyramid, planes, count, row);
}

static gboolean
denoise_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_DENOISE;
}

/* The smaller levels add a third to the planes, and the pilot is one more. */
static void
denoise_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  GeglRectangle block
      = { 0, 0, MIN (needs->width, area->width), MIN (needs->height, area->height) };
  GgpuDenoiseLevel level = ggpu_pyramid_new (&block, &block).levels[0];

  needs->scratch
      = sizeof (float) * (level.width + PADDING) * level.height * (4 * step->from.channels + 3) / 3
        + strips_count (level.width) * sizeof (Band[8]);
}

const GgpuMethod GGPU_ISA (ggpu_method_denoise) = {
  .name = "dct",
  .accepts = denoise_accepts,
  .size = denoise_size,
  .run = denoise_run,
};
