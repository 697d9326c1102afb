#include "native/linear/moments-holes.h"

#include "native/vector.h"

G_STATIC_ASSERT (GGPU_MOMENTS_MOST_SEGMENT <= 8 * sizeof (GgpuHoleMask));

static gboolean
values_are_finite (const float *values, int n)
{
  int has_holes = 0;

  for (int i = 0; i < n; i++)
    has_holes |= !(fabsf (values[i]) <= G_MAXFLOAT);
  return !has_holes;
}

void
ggpu_holes_remove (const GgpuHoles *holes, int segment, int row, int first, int n, float *values)
{
  GgpuHoleMask *masks = holes->masks + (gsize)segment * holes->n;

  if (values_are_finite (values, n))
    return;
  if (!holes->has_holes[segment])
    memset (masks, 0, holes->n * sizeof *masks);
  holes->has_holes[segment] = TRUE;
  for (int i = 0; i < n; i++)
    {
      gboolean is_hole = !(fabsf (values[i]) <= G_MAXFLOAT);

      masks[first + i] |= (GgpuHoleMask)is_hole << row;
      values[i] = is_hole ? 0 : values[i];
    }
}

/* The weights of 0 at each end, which carry no hole. */
static int
line_count_zeros (const GgpuMomentsFit *fit, int line)
{
  int n = 0;

  while (ggpu_matrix_row (fit->lines, line)[n] == 0)
    n++;
  return n;
}

/* The bits below number `end`, which may be any. */
static GgpuHoleMask
mask_below (int end)
{
  return (GgpuHoleMask)(((guint64)1 << CLAMP (end, 0, GGPU_MOMENTS_MOST_SEGMENT)) - 1);
}

/* A window is longer than a segment, so the first and last holes of one tell what it reaches. */
static void
holes_spread_down (const GgpuHoles *holes, const GgpuMomentsFit *fit, int segment, int zeros,
                   GgpuHoleMask *columns)
{
  memset (columns, 0, holes->n * sizeof *columns);
  for (int k = 0; k < fit->n_segments; k++)
    {
      const GgpuHoleMask *masks = holes->masks + (gsize)(segment + k) * holes->n;
      const int top = k * fit->segment - fit->lead;

      for (int i = 0; holes->has_holes[segment + k] && i < holes->n; i++)
        if (masks[i])
          columns[i]
              |= mask_below (top + (int)g_bit_storage (masks[i]) - zeros)
                 & ~mask_below (top + __builtin_ctz (masks[i]) + zeros + 1 - fit->lines->width);
    }
}

/* Joins each mask with those of the next `width` - 1 columns. */
static void
holes_spread_across (const GgpuHoles *holes, int width, GgpuHoleMask *columns)
{
  for (int done = 1; done < width; done *= 2)
    for (int i = 0, step = MIN (done, width - done) * holes->channels, n = holes->n - step; i < n;
         i++)
      columns[i] |= columns[i + step];
}

gboolean
ggpu_holes_spread (const GgpuHoles *holes, const GgpuMomentsFit *fit, int segment,
                   GgpuHoleMask *reached, GgpuHoleMask *spare)
{
  if (!memchr (holes->has_holes + segment, TRUE, fit->n_segments))
    return FALSE;
  memset (reached, 0, holes->n * sizeof *reached);
  for (int line = 0; line < GGPU_MOMENTS_LINES; line++)
    {
      const int zeros = line_count_zeros (fit, line);
      const int first = (fit->lead + zeros) * holes->channels;

      holes_spread_down (holes, fit, segment, line_count_zeros (fit, 1 - line), spare);
      holes_spread_across (holes, fit->lines->width - 2 * zeros, spare);
      for (int i = first, n = holes->n; i < n; i++)
        reached[i - first] |= spare[i];
    }
  return TRUE;
}

void
ggpu_holes_restore (const GgpuHoleMask *reached, int row, int n, float *values)
{
  for (int i = 0; i < n; i++)
    values[i] = reached[i] >> row & 1 ? NAN : values[i];
}
