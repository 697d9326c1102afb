#include "plan/denoise.h"

enum
{
  PERIOD = 2 << (GGPU_DENOISE_LEVELS - 1), /* Of the smallest level's blocks, in pixels. */
  MARGIN = (GGPU_DENOISE_HALO + PERIOD - 1) / PERIOD * PERIOD,

  /* Round the rectangle, on a level. Smoothing reads 4 values further, and the level before 3. */
  CORRECTED_REACH = 4,
  CORRECTION_REACH = 2,
  PILOT_REACH = 7,
};

static GeglRectangle
level_inset (const GgpuDenoiseLevel *level, int inset)
{
  return (GeglRectangle){ inset, inset, level->width - 2 * inset, level->height - 2 * inset };
}

GgpuPyramid
ggpu_pyramid_new (const GeglRectangle *rect, const GeglRectangle *bounds)
{
  int left = (int)(((guint)rect->x - (guint)bounds->x) % PERIOD);
  int top = (int)(((guint)rect->y - (guint)bounds->y) % PERIOD);
  int width = (left + rect->width + PERIOD - 1) / PERIOD * PERIOD + 2 * MARGIN;
  int height = (top + rect->height + PERIOD - 1) / PERIOD * PERIOD + 2 * MARGIN;
  GgpuPyramid pyramid = { .x = rect->x - left - MARGIN, .y = rect->y - top - MARGIN };

  for (int i = 0; i < GGPU_DENOISE_LEVELS; i++)
    {
      GgpuDenoiseLevel *level = &pyramid.levels[i];
      int corrected = (MARGIN >> i) - CORRECTED_REACH;
      int result = corrected - (i + 1 < GGPU_DENOISE_LEVELS ? CORRECTION_REACH : 0);

      level->width = width >> i;
      level->height = height >> i;
      level->corrected = level_inset (level, corrected);
      level->result = level_inset (level, result);
      level->pilot = level_inset (level, result - PILOT_REACH);
    }
  return pyramid;
}
