/* The denoiser's arithmetic, for both back ends. core/plan/denoise.h says how it fits together.
 *
 * The including file defines
 *
 *   lanes                 a float, or a vector of floats that belong to neighbouring blocks
 *   ALL (number)          that number in each lane
 *   IF_PRESENT (a, b, c)  in each lane, b unless a is NaN, and else c
 *   ANY_MISSING (a)       whether a lane is NaN
 *   reciprocal (a)        1 / a
 *   LANES_AT (address)    the lanes in a plane, which is in GLOBAL memory
 *   INLINE, UNROLL */

/* The first pass keeps T⁸ / (T⁸ + 2.7⁸) of a coefficient T, and the second P² / (P² + 0.7). */
#define FIRST_KNEE 2824.2954f
#define SECOND_KNEE 0.7f

/* A line of a block weighs 1 / (WEIGHT_FLOOR + the sum of its gains). */
#define WEIGHT_FLOOR 0.5f

/* When smoothing, a neighbour that differs by D weighs 1 / (1 + D² / SMOOTH_KNEE)². */
#define SMOOTH_KNEE 0.4f
#define SMOOTH_CENTRE_WEIGHT 2.0f

/* The tangent of k π / 16, and the sine of π / 4. */
#define TAN_1 0.19891237f
#define TAN_2 0.41421356f
#define TAN_3 0.66817864f
#define SINE 0.70710678f

/* The DCT-II of eight values, by Chen's butterflies. Each rotation leaves its cosine out, which
 * makes it two multiply-adds, so t[k] times dct_scale (k) is the orthonormal coefficient. Equal
 * values give exact zeros. */
INLINE void
dct (const lanes *v, lanes *t)
{
  lanes sums[4] = { v[0] + v[7], v[1] + v[6], v[2] + v[5], v[3] + v[4] };
  lanes odd[4] = { v[0] - v[7], v[1] - v[6], v[2] - v[5], v[3] - v[4] };
  lanes a = odd[0] + SINE * (odd[1] + odd[2]);
  lanes b = odd[0] - SINE * (odd[1] + odd[2]);
  lanes c = odd[3] + SINE * (odd[1] - odd[2]);
  lanes d = odd[3] - SINE * (odd[1] - odd[2]);

  t[0] = (sums[0] + sums[3]) + (sums[1] + sums[2]);
  t[4] = (sums[0] + sums[3]) - (sums[1] + sums[2]);
  t[2] = (sums[0] - sums[3]) + TAN_2 * (sums[1] - sums[2]);
  t[6] = TAN_2 * (sums[0] - sums[3]) - (sums[1] - sums[2]);
  t[1] = a + TAN_1 * c;
  t[7] = TAN_1 * a - c;
  t[3] = b - TAN_3 * d;
  t[5] = TAN_3 * b + d;
}

INLINE float
dct_scale (int k)
{
  return k % 4 == 0         ? 0.35355339f
         : k % 2 == 0       ? 0.46193977f
         : k == 1 || k == 7 ? 0.49039264f
                            : 0.41573481f;
}

/* The transpose. It inverts orthonormal coefficients that have been multiplied by their scales. */
INLINE void
dct_transposed (const lanes *t, lanes *v)
{
  lanes wide = t[2] + TAN_2 * t[6];
  lanes narrow = TAN_2 * t[2] - t[6];
  lanes a = t[1] + TAN_1 * t[7];
  lanes b = t[3] + TAN_3 * t[5];
  lanes c = TAN_1 * t[1] - t[7];
  lanes d = t[5] - TAN_3 * t[3];
  lanes even[4] = { (t[0] + t[4]) + wide, (t[0] - t[4]) + narrow, (t[0] - t[4]) - narrow,
                    (t[0] + t[4]) - wide };
  lanes odd[4] = { a + b, SINE * ((a - b) + (c - d)), SINE * ((a - b) - (c - d)), c + d };

  UNROLL
  for (int i = 0; i < 4; i++)
    {
      v[i] = even[i] + odd[i];
      v[7 - i] = even[i] - odd[i];
    }
}

/* NaN if all `n` values are missing. */
INLINE lanes
mean_of_present (const lanes *v, int n)
{
  lanes sum = ALL (0);
  lanes count = ALL (0);

  UNROLL
  for (int i = 0; i < n; i++)
    {
      sum += IF_PRESENT (v[i], v[i], ALL (0));
      count += IF_PRESENT (v[i], ALL (1), ALL (0));
    }
  return sum / count;
}

/* The DCT, with the mean of the other values in place of each missing one. */
INLINE void
dct_of_present (const lanes *v, lanes *t)
{
  dct (v, t);
  if (ANY_MISSING (t[0]))
    {
      lanes mean = mean_of_present (v, 8);
      lanes filled[8];
      lanes again[8];

      UNROLL
      for (int i = 0; i < 8; i++)
        filled[i] = IF_PRESENT (v[i], v[i], mean);
      dct (filled, again);

      /* The other lanes keep their bits, so that no result depends on the vector it is in. */
      UNROLL
      for (int i = 7; i >= 0; i--)
        t[i] = IF_PRESENT (t[0], t[i], again[i]);
    }
}

/* The orthonormal DCT of eight pixels in a row: a value for each band. */
INLINE void
bands_from_row (const lanes *row, lanes *bands)
{
  dct_of_present (row, bands);
  UNROLL
  for (int i = 0; i < 8; i++)
    bands[i] *= dct_scale (i);
}

/* One line of a block: its eight rows at one horizontal frequency. Adds the noise that it finds in
 * them to `sums`, weighted, and returns the weight. Noise is small whatever the picture is, so sums
 * of it lose nothing to rounding. */
INLINE lanes
line_add_noise (const lanes *noisy, const lanes *pilot, bool has_pilot, bool has_mean, lanes *sums)
{
  float knee = has_pilot ? SECOND_KNEE : FIRST_KNEE;
  lanes t[8];
  lanes p[8];
  lanes noise[8];
  lanes total = ALL (WEIGHT_FLOOR + 8);

  dct_of_present (noisy, t);
  if (has_pilot)
    dct_of_present (pilot, p);
  UNROLL
  for (int i = 0; i < 8; i++)
    {
      float scale = dct_scale (i);
      float own_knee = knee / (scale * scale);
      lanes signal = has_pilot ? p[i] : (t[i] * t[i]) * (t[i] * t[i]) * (scale * scale * scale);
      lanes loss = reciprocal (signal * signal + own_knee); /* (1 - the gain) / own_knee */

      loss = i == 0 && has_mean ? ALL (0) : loss;
      total -= own_knee * loss;
      t[i] *= loss;
    }
  dct_transposed (t, noise);

  lanes weight = reciprocal (total);

  UNROLL
  for (int i = 0; i < 8; i++)
    sums[i] += noise[i] * (weight * knee);
  return weight;
}

/* A band is one horizontal frequency of a column of blocks. It is walked down in rounds of eight
 * rows, which are four blocks, and its arrays hold the last six rows and the new ones. */
#define KEPT_ROWS 6
#define BAND_ROWS (KEPT_ROWS + 8)

/* One round, after the new rows have been put behind the kept ones. It finishes the first eight
 * rows: their `noise`, and for each pair of them a `variance`, which is high where it is unsure. */
INLINE void
band_advance (lanes *noisy, lanes *pilot, lanes *sums, lanes *weights, bool has_pilot,
              bool has_mean, lanes *noise, lanes *variance)
{
  UNROLL
  for (int row = 0; row < 8; row += 2)
    {
      sums[row + 6] = sums[row + 7] = weights[row / 2 + 3] = ALL (0);

      lanes weight = line_add_noise (noisy + row, pilot + row, has_pilot, has_mean, sums + row);

      UNROLL
      for (int pair = 0; pair < 4; pair++)
        weights[row / 2 + pair] += weight;
      variance[row / 2] = reciprocal (weights[row / 2]);
      noise[row] = sums[row] * variance[row / 2];
      noise[row + 1] = sums[row + 1] * variance[row / 2];
    }
  UNROLL
  for (int row = 0; row < KEPT_ROWS; row++)
    {
      noisy[row] = noisy[row + 8];
      pilot[row] = pilot[row + 8];
      sums[row] = sums[row + 8];
      weights[row / 2] = weights[row / 2 + 4];
    }
}

/* One row of a column of blocks, from its eight bands. Gives the weighted noise of its eight
 * pixels, and then the weight. */
INLINE void
row_from_bands (const lanes *noise, const lanes *variances, lanes *row)
{
  lanes variance = variances[0];
  lanes scaled[8];

  UNROLL
  for (int band = 1; band < 8; band++)
    variance += variances[band];
  UNROLL
  for (int band = 0; band < 8; band++)
    scaled[band] = noise[band] * dct_scale (band);
  dct_transposed (scaled, row);
  row[8] = reciprocal (variance);
  UNROLL
  for (int i = 0; i < 8; i++)
    row[i] *= row[8];
}

/* The next level's value for four values. Twice their mean has the noise of one. */
INLINE lanes
halve (const lanes *four)
{
  return 2.0f * mean_of_present (four, 4);
}

/* What the next level's result would change in four values of this level's. */
INLINE lanes
correction (lanes coarse, const lanes *four)
{
  lanes change = 0.5f * (coarse - halve (four));

  return IF_PRESENT (change, change, ALL (0));
}

/* A value at twice the size, in the half of `centre` that is next to `near`. */
INLINE lanes
enlarge (lanes near, lanes centre, lanes far)
{
  return (1.0f / 3) * near + 0.5f * centre + (1.0f / 6) * far;
}

/* Averages the pixel `at` with those like it among twenty neighbours. */
INLINE void
smooth (GLOBAL const float *at, int stride, int plane_size, int n_planes, lanes *result)
{
  lanes sums[4];
  lanes weights = ALL (SMOOTH_CENTRE_WEIGHT / (SMOOTH_KNEE * SMOOTH_KNEE));

  UNROLL
  for (int c = 0; c < n_planes; c++)
    {
      result[c] = LANES_AT (at + c * plane_size);
      sums[c] = ALL (0);
    }
  UNROLL
  for (int tap = 0; tap < 25; tap++)
    {
      int x = tap % 5 * 2 - 4;
      int y = tap / 5 * 2 - 4;
      lanes differences[4];
      lanes distance = ALL (SMOOTH_KNEE);

      if (x * x + y * y == 0 || x * x + y * y == 32)
        continue;
      UNROLL
      for (int c = 0; c < n_planes; c++)
        {
          differences[c] = LANES_AT (at + c * plane_size + y * stride + x) - result[c];
          distance += differences[c] * differences[c];
        }

      lanes weight = reciprocal (distance * distance);

      weights = IF_PRESENT (weight, weights + weight, weights);
      UNROLL
      for (int c = 0; c < n_planes; c++)
        sums[c] = IF_PRESENT (weight, sums[c] + weight * differences[c], sums[c]);
    }
  UNROLL
  for (int c = 0; c < n_planes; c++)
    result[c] += sums[c] * reciprocal (weights);
}
