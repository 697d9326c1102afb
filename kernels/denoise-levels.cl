/* The levels of the denoise primitive: see core/plan/denoise.h. One program serves every format.
 *
 * The planes of a level lie one after another, and `size` is their width, height and number. A
 * `rect` is x, y, width and height. */
#include "denoise-item.h"
#include "sizes.h"

#define COLUMNS GGPU_DENOISE_COLUMNS

/* The four values of `fine` for a place in the planes of the next level, which are `width` wide. */
INLINE void
four_read (__global const float *fine, int width, int x, int y, float *four)
{
  float2 upper = ((__global const float2 *)fine)[2 * y * width + x];
  float2 lower = ((__global const float2 *)fine)[(2 * y + 1) * width + x];

  four[0] = upper.x, four[1] = upper.y, four[2] = lower.x, four[3] = lower.y;
}

/* Fills `rect` of the next level: with the halved planes, or with the corrections that its results
 * make to `fine`. `size` is that of `coarse`. */
__kernel void
down (__global const float *restrict fine, __global float *restrict coarse, const int4 size,
      const int4 rect, const int corrects)
{
  int2 place = (int2)(get_global_id (0), get_global_id (1));

  if (any (place >= rect.zw))
    return;
  place += rect.xy;
  for (int c = 0; c < size.z; c++, place.y += size.y)
    {
      __global float *at = coarse + place.y * size.x + place.x;
      float four[4];

      four_read (fine, size.x, place.x, place.y, four);
      *at = corrects ? correction (*at, four) : halve (four);
    }
}

/* Adds the corrections in `rect` of `coarse` to the four values that each stands for. */
__kernel void
up (__global float2 *restrict fine, __global const float *restrict coarse, const int4 size,
    const int4 rect)
{
  int2 place = (int2)(get_global_id (0), get_global_id (1));

  if (any (place >= rect.zw))
    return;
  place += rect.xy;
  for (int c = 0; c < size.z; c++, place.y += size.y)
    {
      UNROLL
      for (int lower = 0; lower < 2; lower++)
        {
          __global const float *centre = coarse + place.y * size.x + place.x - 1;
          int near = lower ? size.x : -size.x;
          float v[3];

          UNROLL
          for (int i = 0; i < 3; i++)
            v[i] = enlarge (centre[i + near], centre[i], centre[i - near]);
          fine[(2 * place.y + lower) * size.x + place.x]
              += (float2)(enlarge (v[0], v[1], v[2]), enlarge (v[2], v[1], v[0]));
        }
    }
}

/* A pass gives each group a tile of one plane, with COLUMNS columns of blocks. The first three only
 * overlap its pixels. The group walks down in rounds of eight rows, and a column has eight items.
 * In each round an item serves a row, then a band, and then the row again. They swap through local
 * memory, so that an item holds little more than its band. */
typedef struct
{
  float noisy[8][8][COLUMNS]; /* By row and band. The band's noise takes its place, */
  float pilot[8][8][COLUMNS]; /* and the variances this one's. */
  float rows[8][9][COLUMNS];  /* From row_from_bands(). */
} Exchange;

INLINE void
row_transform (__global const float *from, __local float (*bands)[COLUMNS])
{
  float v[8];
  float t[8];

  UNROLL
  for (int i = 0; i < 8; i++)
    v[i] = from[i];
  bands_from_row (v, t);
  UNROLL
  for (int i = 0; i < 8; i++)
    bands[i][get_local_id (0)] = t[i];
}

/* Returns its own column's part of the row's first two pixels, and the weight. */
INLINE float3
row_invert (__local Exchange *exchange, int row, int column)
{
  float noise[8];
  float variances[8];
  float v[9];

  UNROLL
  for (int i = 0; i < 8; i++)
    {
      noise[i] = exchange->noisy[row][i][column];
      variances[i] = exchange->pilot[row / 2][i][column];
    }
  row_from_bands (noise, variances, v);
  UNROLL
  for (int i = 2; i < 9; i++)
    exchange->rows[row][i][column] = v[i];
  return (float3)(v[0], v[1], v[8]);
}

INLINE void
pass (__global const float *noisy, __global const float *pilot, __global float *result, int4 size,
      int4 rect, int tile_height, bool has_pilot, __local Exchange *exchange)
{
  int column = get_local_id (0);
  int own = get_local_id (1);
  int tile = (int)get_global_id (1) / 8;
  int top = rect.y + tile / size.z * tile_height;
  int bottom = min (top + tile_height, rect.y + rect.w);
  int x = 2 * ((int)get_global_id (0) / COLUMNS * (COLUMNS - 3) + column - 3);
  int start = tile % size.z * size.x * size.y + rect.x + min (x, rect.z - 2);
  float noisy_band[BAND_ROWS] = { 0 };
  float pilot_band[BAND_ROWS] = { 0 };
  float sums[BAND_ROWS] = { 0 };
  float weights[BAND_ROWS / 2] = { 0 };

  for (int y = top - 2 * KEPT_ROWS; y < bottom; y += 8)
    {
      int at = start + (min (y + own, bottom - 1) + KEPT_ROWS) * size.x;
      float noise[8];
      float variances[4];

      row_transform (noisy + at, exchange->noisy[own]);
      if (has_pilot)
        row_transform (pilot + at, exchange->pilot[own]);
      barrier (CLK_LOCAL_MEM_FENCE);

      UNROLL
      for (int row = 0; row < 8; row++)
        {
          noisy_band[KEPT_ROWS + row] = exchange->noisy[row][own][column];
          pilot_band[KEPT_ROWS + row] = has_pilot ? exchange->pilot[row][own][column] : 0;
        }
      band_advance (noisy_band, pilot_band, sums, weights, has_pilot, own == 0, noise, variances);
      UNROLL
      for (int row = 0; row < 8; row++)
        {
          exchange->noisy[row][own][column] = noise[row];
          exchange->pilot[row / 2][own][column] = variances[row / 2];
        }
      barrier (CLK_LOCAL_MEM_FENCE);

      float3 pair = row_invert (exchange, own, column);

      barrier (CLK_LOCAL_MEM_FENCE);
      if (column >= 3 && x < rect.z && y + own >= top && y + own < bottom)
        {
          __local float (*row)[COLUMNS] = exchange->rows[own];

          UNROLL
          for (int i = 1; i < 4; i++)
            pair
                += (float3)(row[2 * i][column - i], row[2 * i + 1][column - i], row[8][column - i]);
          at -= KEPT_ROWS * size.x;
          result[at] = noisy[at] - pair.x * reciprocal (pair.z);
          result[at + 1] = noisy[at + 1] - pair.y * reciprocal (pair.z);
        }
    }
}

#define PASS_KERNEL(name, has_pilot)                                                       \
  __kernel __attribute__ ((reqd_work_group_size (COLUMNS, 8, 1))) void name (              \
      __global const float *restrict noisy, __global const float *restrict pilot,          \
      __global float *restrict result, const int4 size, const int4 rect, const int height) \
  {                                                                                        \
    __local Exchange exchange;                                                             \
                                                                                           \
    pass (noisy, pilot, result, size, rect, height, has_pilot, &exchange);                 \
  }

PASS_KERNEL (first_pass, false)
PASS_KERNEL (second_pass, true)
