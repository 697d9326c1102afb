#include "native/linear/moments-nonfinite.h"

#include "native/vector.h"

G_STATIC_ASSERT (GGPU_MOMENTS_MOST_SEGMENT <= 8 * sizeof (GgpuRowMask));

static gboolean
values_are_finite (const float *values, int n)
{
  int has_any = 0;

  for (int i = 0; i < n; i++)
    has_any |= !(fabsf (values[i]) <= G_MAXFLOAT);
  return !has_any;
}

void
ggpu_nonfinite_remove (const GgpuNonfinite *nonfinite, int segment, int row, int first, int n,
                       float *values)
{
  GgpuRowMask *masks = nonfinite->masks + (gsize)segment * nonfinite->n;

  if (values_are_finite (values, n))
    return;
  if (!nonfinite->has_any[segment])
    memset (masks, 0, nonfinite->n * sizeof *masks);
  nonfinite->has_any[segment] = TRUE;
  for (int i = 0; i < n; i++)
    {
      gboolean is_nonfinite = !(fabsf (values[i]) <= G_MAXFLOAT);

      masks[first + i] |= (GgpuRowMask)is_nonfinite << row;
      values[i] = is_nonfinite ? 0 : values[i];
    }
}

/* The weights of 0 at each end, which carry no NaN. */
static int
line_count_zeros (const GgpuMomentsFit *fit, int line)
{
  int n = 0;

  while (ggpu_matrix_row (fit->lines, line)[n] == 0)
    n++;
  return n;
}

/* The bits below number `end`, which may be any. */
static GgpuRowMask
mask_below (int end)
{
  return (GgpuRowMask)(((guint64)1 << CLAMP (end, 0, GGPU_MOMENTS_MOST_SEGMENT)) - 1);
}

/* A window is longer than a segment, so the first and last bits of a mask tell what it reaches. */
static void
nonfinite_spread_down (const GgpuNonfinite *nonfinite, const GgpuMomentsFit *fit, int segment,
                       int zeros, GgpuRowMask *columns)
{
  memset (columns, 0, nonfinite->n * sizeof *columns);
  for (int k = 0; k < fit->n_segments; k++)
    {
      const GgpuRowMask *masks = nonfinite->masks + (gsize)(segment + k) * nonfinite->n;
      const int top = k * fit->segment - fit->lead;

      for (int i = 0; nonfinite->has_any[segment + k] && i < nonfinite->n; i++)
        if (masks[i])
          columns[i]
              |= mask_below (top + (int)g_bit_storage (masks[i]) - zeros)
                 & ~mask_below (top + __builtin_ctz (masks[i]) + zeros + 1 - fit->lines->width);
    }
}

/* Joins each mask with those of the next `width` - 1 columns. */
static void
nonfinite_spread_across (const GgpuNonfinite *nonfinite, int width, GgpuRowMask *columns)
{
  for (int done = 1; done < width; done *= 2)
    for (int i = 0, step = MIN (done, width - done) * nonfinite->channels, n = nonfinite->n - step;
         i < n; i++)
      columns[i] |= columns[i + step];
}

gboolean
ggpu_nonfinite_spread (const GgpuNonfinite *nonfinite, const GgpuMomentsFit *fit, int segment,
                       GgpuRowMask *reached, GgpuRowMask *spare)
{
  if (!memchr (nonfinite->has_any + segment, TRUE, fit->n_segments))
    return FALSE;
  memset (reached, 0, nonfinite->n * sizeof *reached);
  for (int line = 0; line < GGPU_MOMENTS_LINES; line++)
    {
      const int zeros = line_count_zeros (fit, line);
      const int first = (fit->lead + zeros) * nonfinite->channels;

      nonfinite_spread_down (nonfinite, fit, segment, line_count_zeros (fit, 1 - line), spare);
      nonfinite_spread_across (nonfinite, fit->lines->width - 2 * zeros, spare);
      for (int i = first, n = nonfinite->n; i < n; i++)
        reached[i - first] |= spare[i];
    }
  return TRUE;
}

void
ggpu_nonfinite_restore (const GgpuRowMask *reached, int row, int n, float *values)
{
  for (int i = 0; i < n; i++)
    values[i] = reached[i] >> row & 1 ? NAN : values[i];
}
