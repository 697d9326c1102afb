/* Direct correlation with a matrix, through a tile of local memory. */
#include "sizes.h"
#include "slide.h"

#define TILE_PITCH (TILE_WIDTH + GGPU_SUBMATRIX_WIDTH - 1)

/* On NVIDIA's devices only a kernel argument can be read without taking a register. So there
 * the weights of a matrix with none to skip are also passed by value. AMD's compiler would copy
 * them to scratch memory. */
#ifdef LINES_BY_VALUE
typedef struct
{
  real8 eights[LINES_BY_VALUE * GGPU_DENSE_LINE_SIZE / 8];
} LinesByValue;

#define BY_VALUE_PARAMETER , const LinesByValue by_value
#define WHOLE_SPACE const
#define WHOLE_LINES by_value.eights
#else
#define BY_VALUE_PARAMETER
#define WHOLE_SPACE __constant
#define WHOLE_LINES weights
#endif

INLINE void
tile_fill (const Step *step, __local value *tile, int2 corner, int width, int height)
{
  int eights = TILE_HEIGHT / 8 + (height + 6) / 8;

  ROLLED
  for (int i = get_local_id (1) * TILE_WIDTH + get_local_id (0); i < eights * TILE_PITCH;
       i += TILE_WIDTH * TILE_HEIGHT / 8)
    {
      int x = i % TILE_PITCH;
      int y = i / TILE_PITCH * 8;
      src_pixel pixels[8];

      if (x >= TILE_WIDTH + width - 1)
        continue;
      read_eight (step, src_column (step, corner.x + x), corner.y + y, pixels);
      UNROLL
      for (int j = 0; j < 8; j++)
        tile[(y + j) * TILE_PITCH + x] = decode (step, pixels[j]);
    }
}

/* Adds a submatrix of a known height in which no weight needs skipping. With no branch among them,
 * the reads run ahead of the products. */
INLINE void
submatrix_add_whole (value *sums, __local const value *tile, WHOLE_SPACE real8 *eights, int width,
                     const int height)
{
  ROLLED
  for (int x = 0; x < width; x++, tile++, eights += GGPU_DENSE_LINE_SIZE / 8)
    {
      const real line[] = { eights[0].s7, EIGHT (eights[1]), EIGHT (eights[2]) };

      UNROLL
      for (int y = 0; y < GGPU_SUBMATRIX_HEIGHT + 7; y++)
        if (y < height + 7)
          {
            value v = tile[y * TILE_PITCH];

            UNROLL
            for (int i = 0; i < 8; i++)
              if (y - i >= 0 && y - i < height)
                sums[i] = weigh (sums[i], v,
                                 line[(y - i + GGPU_SUBMATRIX_HEIGHT) % GGPU_SUBMATRIX_HEIGHT]);
          }
    }
}

/* `whole_height` is the submatrix's height if none of its weights needs skipping, and otherwise 0.
 */
INLINE void
submatrix_add (Slide *slide, __local const value *tile, __constant real8 *weights,
               WHOLE_SPACE real8 *whole_weights, int2 size, int whole_height)
{
#define WHOLE(height)                                                       \
  case height:                                                              \
    submatrix_add_whole (slide->sums, tile, whole_weights, size.x, height); \
    break

  switch (whole_height)
    {
      WHOLE (7);
      WHOLE (9);
      WHOLE (11);
      WHOLE (13);
      WHOLE (15);
      WHOLE (17);
    default:
      ROLLED
      for (int x = 0; x < size.x; x++)
        slide_local (slide, tile + x, TILE_PITCH, weights + x * GGPU_DENSE_LINE_SIZE / 8, size.y,
                     GGPU_SUBMATRIX_HEIGHT);
    }
}

/* An item makes eight results in a column, sliding down each column of a submatrix. `weights` holds
 * those as lines of three real8, for one row of submatrices after another.
 *
 * `window` is the reach to the left and up, the width and the height. */
__kernel __attribute__ ((reqd_work_group_size (TILE_WIDTH, TILE_HEIGHT / 8, 1))) void
tiles (STEP_PARAMETERS, __constant real8 *weights, int4 window, int is_whole BY_VALUE_PARAMETER)
{
  __local value tile[(TILE_HEIGHT + GGPU_SUBMATRIX_HEIGHT - 1) * TILE_PITCH];
  const Step step = STEP_FROM_PARAMETERS;
  int2 own = (int2)(get_local_id (0), get_local_id (1) * 8);
  int2 place = (int2)(get_global_id (0), get_global_id (1) * 8);
  int n_across = (window.z + GGPU_SUBMATRIX_WIDTH - 1) / GGPU_SUBMATRIX_WIDTH;
  int submatrices = n_across * ((window.w + GGPU_SUBMATRIX_HEIGHT - 1) / GGPU_SUBMATRIX_HEIGHT);
  int done = 0; /* Of the real8 in `weights`. */
  value totals[8];

  eight_clear (totals);
  ROLLED
  for (int i = 0; i < submatrices; i++)
    {
      int2 submatrix
          = (int2)(i % n_across * GGPU_SUBMATRIX_WIDTH, i / n_across * GGPU_SUBMATRIX_HEIGHT);
      int width = min (window.z - submatrix.x, GGPU_SUBMATRIX_WIDTH);
      int height = min (window.w - submatrix.y, GGPU_SUBMATRIX_HEIGHT);
      Slide slide;

      tile_fill (&step, tile, place - own + step.offset - window.xy + submatrix, width, height);
      barrier (CLK_LOCAL_MEM_FENCE);
      eight_clear (slide.sums);
      submatrix_add (&slide, tile + own.y * TILE_PITCH + own.x, weights + done,
                     WHOLE_LINES + (is_whole ? done : 0), (int2)(width, height),
                     is_whole ? height : 0);
      done += width * GGPU_DENSE_LINE_SIZE / 8;
      eight_combine (totals, slide.sums);
      barrier (CLK_LOCAL_MEM_FENCE);
    }
  write_down (&step, place.x, place.y, totals);
}
