/* The denoise primitive. docs/denoise.md has its exact definition, and kernels/denoise-lanes.h the
 * arithmetic, which both back ends compile.
 *
 * It works on plain floats whose noise has a standard deviation of 1. NaN marks a missing value,
 * which stays NaN and affects no other. All other values are within ±1e30.
 *
 *   1. Each channel is a plane, which is halved twice. The three sizes are levels.
 *   2. On each level, a pass shrinks the DCT of overlapping 8×8 blocks, and averages them. Its
 *      result is the pilot, which tells a second pass what is signal. The blocks of one pass have
 *      their corners at odd places and those of the other at even ones, so their errors differ.
 *   3. From small to large, each level's result corrects the low frequencies of the next.
 *   4. Each pixel is averaged with neighbours that are very like it, which evens out the ripples
 *      that blocks leave.
 *
 * The DCT is separable, and so are the weights of the average. So the four blocks that overlap in a
 * column share the transforms of their rows, both ways.
 *
 * Levels and blocks are laid out from the picture's corner, so no result depends on the rectangle
 * that is being made. */
#pragma once

#include <gegl.h>

enum
{
  GGPU_DENOISE_LEVELS = 3,
  GGPU_DENOISE_HALO = 65,
  GGPU_DENOISE_MOST_PLANES = 4,
};

/* All planes of a level have one size. The rectangles are the parts of them that must be made, and
 * their sides are even. */
typedef struct
{
  int width;
  int height;
  GeglRectangle pilot;
  GeglRectangle result;
  GeglRectangle corrected;
} GgpuDenoiseLevel;

typedef struct
{
  int x; /* Where the planes of level 0 begin in the picture. */
  int y;
  GgpuDenoiseLevel levels[GGPU_DENOISE_LEVELS];
} GgpuPyramid;

/* The pyramid for making `rect` of a picture with these bounds. It is a little
 * larger than the halo, but no result depends on what it holds out there. */
GgpuPyramid ggpu_pyramid_new (const GeglRectangle *rect, const GeglRectangle *bounds);

/* What a rectangle of even numbers is on the next level. */
static inline GeglRectangle
ggpu_rect_halve (const GeglRectangle *rect)
{
  return (GeglRectangle){ rect->x / 2, rect->y / 2, rect->width / 2, rect->height / 2 };
}
