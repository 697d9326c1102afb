/* The bilateral primitive of core/plan/step.h.
 *
 * A pixel's taps lie on a lattice, and so do those of all other pixels on that lattice. A group
 * therefore works on one lattice as if it were a picture with a spacing of 1; every place below is
 * one on the lattice. It takes the window in square parts, so that any window fits local memory.
 *
 * An item makes ROWS results, one above the other. It slides down each column of the window with
 * the values under them in a ring of registers, so that one read serves ROWS taps. */
#include "arithmetic.h"
#include "fast-exp2.h"
#include "sizes.h"

#define ROWS GGPU_BILATERAL_ROWS

#if CHANNELS == 2
#define WEIGHT(v) (v).s1
#define DISTANCE(d) (d).s0
#elif CHANNELS == 4
#define WEIGHT(v) (v).s3
#define DISTANCE(d) (fabs ((d).s0) + fabs ((d).s1) + fabs ((d).s2))
#else
#define WEIGHT(v) (v).s4
#define DISTANCE(d) (fabs ((d).s0) + fabs ((d).s1) + fabs ((d).s2) + fabs ((d).s3))
#endif

/* `nearness` is the logarithm of the weight that the tap's offset has. */
INLINE value
tap_add (value sum, value centre, value v, float nearness)
{
  value difference = v - centre;
  float distance = DISTANCE (difference);
  float exponent = nearness - distance * distance;
  float weight = HAS_FAST_EXP2 ? fast_exp2 (exponent) : exp2 (exponent);

  WEIGHT (difference) = 1;
  return sum + difference * (weight * WEIGHT (v));
}

/* Adds the taps from `dy` to `last` of the window's column `dx`. `values` is what the first of them
 * gives the first result. */
INLINE void
column_add (value *sums, const value *centres, __local const value *values, int pitch, int dx,
            int dy, int last, float falloff)
{
  const float across = -falloff * (dx * dx);
  float down = dy;
  value ring[ROWS];

  UNROLL
  for (int i = 0; i < ROWS - 1; i++, values += pitch)
    ring[i] = *values;
  ROLLED
  for (; dy <= last; dy += ROWS)
    {
      UNROLL
      for (int turn = 0; turn < ROWS; turn++)
        {
          if (dy + turn > last)
            break;

          const float nearness = across - falloff * down * down;

          ring[(turn + ROWS - 1) % ROWS] = *values;
          UNROLL
          for (int i = 0; i < ROWS; i++)
            sums[i] = tap_add (sums[i], centres[i], ring[(turn + i) % ROWS], nearness);
          values += pitch;
          down++;
        }
    }
}

/* Reads `size` values, from the pixel `corner` of `src` on. */
INLINE void
tile_fill (const Step *step, __local value *tile, int2 size, int2 corner, int spacing)
{
  const int items = get_local_size (0) * get_local_size (1);
  const int item = get_local_id (1) * get_local_size (0) + get_local_id (0);
  const int2 stride = (int2)(items % size.x, items / size.x);
  int2 at = (int2)(item % size.x, item / size.x);

  ROLLED
  for (int i = item; i < size.x * size.y; i += items)
    {
      tile[i]
          = decode (step, read_stored (step, corner.x + at.x * spacing, corner.y + at.y * spacing));
      at += stride;
      at += at.x < size.x ? (int2)0 : (int2)(-size.x, 1);
    }
}

/* `heights` says how far each column of the window reaches up and down, from the middle one on.
 * `window` is its radius, the side of a part, and the spacing. */
__kernel void
bilateral (STEP_PARAMETERS, __local value *tile, __constant int *heights, const int4 window,
           const float falloff)
{
  const Step step = STEP_FROM_PARAMETERS;
  const int radius = window.x;
  const int spacing = window.z;
  const int2 size = (int2)(get_local_size (0), get_local_size (1) * ROWS);
  const int2 own = (int2)(get_local_id (0), get_local_id (1) * ROWS);
  const int2 group = (int2)(get_global_id (0), get_global_id (1) * ROWS) / size;
  const int2 corner = group / spacing * size * spacing + group % spacing;
  const int2 first = corner + own * spacing;
  value centres[ROWS];
  value sums[ROWS];

  UNROLL
  for (int i = 0; i < ROWS; i++)
    {
      centres[i] = decode (&step, read_stored (&step, first.x + step.offset.x,
                                               first.y + i * spacing + step.offset.y));
      sums[i] = 0;
    }
  for (int top = -radius; top <= radius; top += window.y)
    for (int left = -radius; left <= radius; left += window.y)
      {
        const int2 last = min ((int2)(left, top) + window.y - 1, (int2)radius);
        const int2 tile_size = size + last - (int2)(left, top);

        barrier (CLK_LOCAL_MEM_FENCE);
        tile_fill (&step, tile, tile_size, corner + step.offset + (int2)(left, top) * spacing,
                   spacing);
        barrier (CLK_LOCAL_MEM_FENCE);
        ROLLED
        for (int dx = left; dx <= last.x; dx++)
          {
            const int height = heights[abs (dx)];
            const int dy = max (top, -height);

            if (dy <= min (last.y, height))
              column_add (sums, centres,
                          tile + (own.y + dy - top) * tile_size.x + own.x + dx - left, tile_size.x,
                          dx, dy, min (last.y, height), falloff);
          }
      }
  UNROLL
  for (int i = 0; i < ROWS; i++)
    {
      const int y = first.y + i * spacing;

      if (dst_holds (&step, first.x, y))
        write_stored (&step, first.x, y, encode (&step, first.x, y, sums[i]));
    }
}
