/* docs/denoise.md, block by block. NaN marks a missing value. */
#include "reference/picture.h"

/* Well beyond the filter's reach, so that a halo that is too small shows. */
#define MARGIN 80
#define LARGEST_COLOUR 1e17

/* The part of an endless plane that is known: a margin round `width` by `height` values. */
typedef struct
{
  int width;
  int height;
  int margin;
  double values[];
} Plane;

#define FOR_ROWS(plane, y) \
  for (int y = -(plane)->margin; y < (plane)->height + (plane)->margin; y++)
#define FOR_COLUMNS(plane, x) \
  for (int x = -(plane)->margin; x < (plane)->width + (plane)->margin; x++)

static Plane *
plane_new (int width, int height, int margin)
{
  Plane *plane
      = g_malloc0 (sizeof (Plane) + sizeof (double) * (width + 2 * margin) * (height + 2 * margin));

  *plane = (Plane){ width, height, margin };
  return plane;
}

static gboolean
plane_holds (const Plane *plane, int x, int y)
{
  return MIN (x, y) >= -plane->margin && x < plane->width + plane->margin
         && y < plane->height + plane->margin;
}

static double *
at (const Plane *plane, int x, int y)
{
  g_assert (plane_holds (plane, x, y));
  return (double *)plane->values + (gsize)(y + plane->margin) * (plane->width + 2 * plane->margin)
         + x + plane->margin;
}

static double
mean_of_present (const double *values, int count)
{
  double sum = 0;
  int present = 0;

  for (int i = 0; i < count; i++)
    if (!isnan (values[i]))
      {
        sum += values[i];
        present++;
      }
  return present > 0 ? sum / present : NAN;
}

/* basis[k][i]: frequency k at place i. */
static double basis[8][8];

static gpointer
basis_fill (gpointer unused)
{
  for (int k = 0; k < 8; k++)
    for (int i = 0; i < 8; i++)
      basis[k][i] = sqrt (k == 0 ? 1.0 / 8 : 2.0 / 8) * cos (G_PI * k * (2 * i + 1) / 16);
  return NULL;
}

/* Fills the gaps with the mean of the rest, and transforms. */
static void
line_transform (const double *line, double *frequencies)
{
  double mean = mean_of_present (line, 8);

  for (int k = 0; k < 8; k++)
    {
      frequencies[k] = 0;
      for (int i = 0; i < 8; i++)
        frequencies[k] += basis[k][i] * (isnan (line[i]) ? mean : line[i]);
    }
}

/* The rows' transforms of the eight columns from `x`: (*rows)[y][u] for y from -margin on. */
static double *
rows_transform (const Plane *plane, int x, int margin)
{
  double *rows = g_new (double, (gsize)8 * (plane->height + 2 * margin));

  for (int y = -margin; y < plane->height + margin; y++)
    line_transform (at (plane, x, y), rows + (gsize)8 * (y + margin));
  return rows;
}

/* Shrinks frequency `u` of the block whose rows begin at `rows`, and returns its weight. */
static double
band_shrink (const double *rows, const double *pilot_rows, int u, double *shrunk)
{
  double line[2][8];
  double t[8];
  double p[8];
  double gains = 0;

  for (int i = 0; i < 8; i++)
    {
      line[0][i] = rows[8 * i + u];
      line[1][i] = pilot_rows ? pilot_rows[8 * i + u] : 0;
      shrunk[i] = 0;
    }
  line_transform (line[0], t);
  if (pilot_rows)
    line_transform (line[1], p);
  for (int v = 0; v < 8; v++)
    {
      double square = t[v] * t[v] / (2.7 * 2.7);
      double ratio = pilot_rows ? p[v] * p[v] / 0.7 : square * square * square * square;
      double gain = u == 0 && v == 0 ? 1 : ratio / (ratio + 1);

      gains += gain;
      for (int i = 0; i < 8; i++)
        shrunk[i] += gain * t[v] * basis[v][i];
    }
  return 1 / (0.5 + gains);
}

/* Adds the column of blocks at `x` to the sums. Its blocks begin at every other row from -reach. */
static void
column_add (const Plane *noisy, const Plane *pilot, int x, int reach, Plane *sums, Plane *weights)
{
  int n_rows = noisy->height + 2 * reach;
  g_autofree double *rows = rows_transform (noisy, x, reach);
  g_autofree double *pilot_rows = pilot ? rows_transform (pilot, x, reach) : NULL;
  g_autofree double (*band_sums)[8] = g_malloc0_n (n_rows, sizeof *band_sums);
  g_autofree double (*band_weights)[8] = g_malloc0_n (n_rows, sizeof *band_weights);

  for (gsize top = 0; top + 8 <= (gsize)n_rows; top += 2)
    for (int u = 0; u < 8; u++)
      {
        double shrunk[8];
        double weight
            = band_shrink (rows + 8 * top, pilot ? pilot_rows + 8 * top : NULL, u, shrunk);

        for (int i = 0; i < 8; i++)
          {
            band_sums[top + i][u] += weight * shrunk[i];
            band_weights[top + i][u] += weight;
          }
      }
  FOR_ROWS (sums, y)
    {
      double variance = 0;

      for (int u = 0; u < 8; u++)
        variance += 1 / band_weights[y + reach][u];
      for (int i = 0; i < 8; i++)
        if (plane_holds (sums, x + i, y))
          {
            for (int u = 0; u < 8; u++)
              *at (sums, x + i, y)
                  += basis[u][i] * band_sums[y + reach][u] / band_weights[y + reach][u] / variance;
            *at (weights, x + i, y) += 1 / variance;
          }
    }
}

/* The corners of its blocks are odd if `margin` is, and otherwise even. */
static Plane *
plane_pass (const Plane *noisy, const Plane *pilot, int margin)
{
  Plane *result = plane_new (noisy->width, noisy->height, margin);
  g_autofree Plane *weights = plane_new (noisy->width, noisy->height, margin);

  for (int x = -margin - 6; x < noisy->width + margin; x += 2)
    column_add (noisy, pilot, x, margin + 6, result, weights);
  FOR_ROWS (result, y)
    FOR_COLUMNS (result, x)
      *at (result, x, y)
          = isnan (*at (noisy, x, y)) ? NAN : *at (result, x, y) / *at (weights, x, y);
  return result;
}

/* The mean of each 2×2 values, times `factor`. */
static Plane *
plane_halve (const Plane *plane, double factor)
{
  Plane *half = plane_new (plane->width / 2, plane->height / 2, plane->margin / 2);

  FOR_ROWS (half, y)
    FOR_COLUMNS (half, x)
      {
        const double *upper = at (plane, 2 * x, 2 * y);
        const double *lower = at (plane, 2 * x, 2 * y + 1);

        *at (half, x, y)
            = factor * mean_of_present ((double[]){ upper[0], upper[1], lower[0], lower[1] }, 4);
      }
  return half;
}

/* What the half-size value at `coarse` counts at the place `fine`, along one axis. */
static double
enlarging_weight (int fine, int coarse)
{
  return MAX (3.5 - fabs (fine - (2 * coarse + 0.5)), 0) / 6;
}

/* The result is known for four values round the plane. */
static Plane *
plane_denoise (const Plane *noisy, int n_levels) /* NOLINT(*-recursion) */
{
  int margin = n_levels > 1 ? 6 : 4;
  g_autofree Plane *pilot = plane_pass (noisy, NULL, margin + 7);
  Plane *own = plane_pass (noisy, pilot, margin);

  if (n_levels == 1)
    return own;

  g_autofree Plane *half = plane_halve (noisy, 2);
  g_autofree Plane *coarse = plane_denoise (half, n_levels - 1);
  g_autofree Plane *means = plane_halve (own, 1);
  Plane *result = plane_new (noisy->width, noisy->height, 4);

  FOR_ROWS (result, y)
    FOR_COLUMNS (result, x)
      {
        *at (result, x, y) = *at (own, x, y);
        for (int i = 0; i < 9; i++)
          {
            int column = (int)floor (x / 2.0) + i % 3 - 1;
            int row = (int)floor (y / 2.0) + i / 3 - 1;
            double change = *at (coarse, column, row) / 2 - *at (means, column, row);

            if (!isnan (change))
              *at (result, x, y)
                  += enlarging_weight (x, column) * enlarging_weight (y, row) * change;
          }
      }
  g_free (own);
  return result;
}

static void
pixel_smooth (Plane *const *planes, int count, int x, int y, double *result)
{
  double weights = 0;

  for (int dy = -4; dy <= 4; dy += 2)
    for (int dx = -4; dx <= 4; dx += 2)
      {
        double square = 0;

        for (int c = 0; c < count; c++)
          square += pow (*at (planes[c], x + dx, y + dy) - *at (planes[c], x, y), 2);
        if (hypot (dx, dy) > 5 || isnan (square))
          continue;

        double weight = dx == 0 && dy == 0 ? 2 : pow (1 + square / 0.4, -2);

        weights += weight;
        for (int c = 0; c < count; c++)
          result[c] += weight * *at (planes[c], x + dx, y + dy);
      }
  for (int c = 0; c < count; c++)
    result[c] /= weights;
}

/* How much of a colour channel is in a plane. */
static double
axis (const RefPicture *picture, int plane, int channel)
{
  static const double opponents[3][3] = { { 1, 1, 1 }, { 1, 0, -1 }, { 1, -2, 1 } };
  static const double squares[] = { 3, 2, 6 };

  return picture->colors == 3 ? opponents[plane][channel] / sqrt (squares[plane])
                              : plane == channel;
}

/* In units of its noise. Sides are multiples of eight, so that each level's are even. */
static Plane *
picture_plane (const RefPicture *picture, int index, double noise)
{
  const GeglRectangle *extent = &picture->job->input->extent;
  Plane *plane = plane_new ((extent->width + 7) / 8 * 8, (extent->height + 7) / 8 * 8, MARGIN);

  FOR_ROWS (plane, y)
    FOR_COLUMNS (plane, x)
      {
        int place = ref_picture_find (picture, x + picture->margin, y + picture->margin);

        for (int c = 0; c < picture->colors; c++)
          *at (plane, x, y) += picture->weight[place] > 0
                                   ? axis (picture, index, c) * picture->color[c][place] / noise
                                   : NAN;
      }
  return plane;
}

/* A colour that is too large counts like an infinite one. */
static void
picture_drop_huge (RefPicture *picture)
{
  for (int i = 0; i < picture->size; i++)
    for (int c = 0; c < picture->colors; c++)
      if (fabs (picture->color[c][i]) > LARGEST_COLOUR)
        picture->weight[i] = 0;
  picture->magnitude = 0;
  for (int i = 0; i < picture->size; i++)
    for (int c = 0; c < picture->colors && picture->weight[i] > 0; c++)
      picture->magnitude = fmax (picture->magnitude, fabs (picture->color[c][i]));
}

static RefResult *
denoise_filter (const RefJob *job)
{
  static GOnce once = G_ONCE_INIT;
  const GeglRectangle *extent = &job->input->extent;
  double noise = ref_number (job->settings, "noise", 0.03);
  g_autoptr (RefPicture) picture = ref_picture_new (job, "perceptual", 1);
  double noises[REF_MAX_CHANNELS];
  Plane *planes[REF_MAX_CHANNELS] = { NULL };
  double *result[REF_MAX_CHANNELS];

  if (noise == 0)
    return ref_picture_result (picture, picture->color, REF_RESTORING_ACCURACY, NULL);
  g_once (&once, basis_fill, NULL);
  picture_drop_huge (picture);
  for (int c = 0; c < picture->colors; c++)
    {
      double factor = picture->colors == 3 && c > 0 ? ref_number (job->settings, "chroma", 1.5) : 1;

      noises[c] = fmax (noise * factor, 1e-12);

      g_autofree Plane *noisy = picture_plane (picture, c, noises[c]);

      planes[c] = plane_denoise (noisy, 3);
      result[c] = ref_plane_new (picture);
    }
  for (int i = 0; i < extent->width * extent->height; i++)
    {
      int x = i % extent->width;
      int y = i / extent->width;
      int place = ref_picture_find (picture, x + picture->margin, y + picture->margin);
      double smooth[REF_MAX_CHANNELS] = { 0 };

      pixel_smooth (planes, picture->colors, x, y, smooth);
      for (int c = 0; c < picture->colors; c++)
        for (int p = 0; p < picture->colors; p++)
          result[c][place] += axis (picture, p, c) * smooth[p] * noises[p];
    }
  for (int c = 0; c < picture->colors; c++)
    g_free (planes[c]);
  return ref_picture_result (picture, result, REF_RESTORING_ACCURACY, NULL);
}

static double
denoise_cost (RefSettings settings)
{
  return 1000;
}

const RefFamily ref_family_denoise = { "gpu-denoise", denoise_filter, denoise_cost };
