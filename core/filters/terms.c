#include "filters/terms.h"

#include <math.h>
#include <string.h>

/* Both are shares of the kernel's sum of magnitudes, as the accuracy of 1e-5 is. The first is what
 * the terms may miss; the second bounds their own magnitudes, and so their rounding errors. */
#define MOST_RESIDUE 2e-6
#define MOST_GROWTH 4.0

GgpuTerms
ggpu_terms_new (int n_terms, int width, int height)
{
  return (GgpuTerms){ ggpu_matrix_new (width, n_terms), ggpu_matrix_new (height, n_terms) };
}

void
ggpu_terms_clear (GgpuTerms *terms)
{
  g_clear_pointer (&terms->rows, ggpu_matrix_unref);
  g_clear_pointer (&terms->columns, ggpu_matrix_unref);
}

static void
matrix_add_term (GgpuMatrix *matrix, const GgpuTerms *terms, int term, double sign)
{
  const double *row = ggpu_matrix_row (terms->rows, term);
  const double *column = ggpu_matrix_row (terms->columns, term);

  for (int y = 0; y < matrix->height; y++)
    {
      double *cells = ggpu_matrix_row (matrix, y);

      for (int x = 0; x < matrix->width; x++)
        cells[x] += sign * column[y] * row[x];
    }
}

/* One step of Gaussian elimination with full pivoting: the row and the column through the largest
 * cell become a term. Returns the term's sum of magnitudes. */
static double
residue_take_term (GgpuMatrix *residue, GgpuTerms *terms, int term)
{
  double *row = ggpu_matrix_row (terms->rows, term);
  double *column = ggpu_matrix_row (terms->columns, term);
  double row_sum = 0;
  double column_sum = 0;
  gsize pivot = 0;

  for (gsize i = 1; i < ggpu_matrix_size (residue); i++)
    if (fabs (residue->values[i]) > fabs (residue->values[pivot]))
      pivot = i;
  for (int x = 0; x < residue->width; x++)
    {
      row[x] = ggpu_matrix_row (residue, (int)(pivot / residue->width))[x];
      row_sum += fabs (row[x]);
    }
  for (int y = 0; y < residue->height; y++)
    {
      column[y] = ggpu_matrix_row (residue, y)[pivot % residue->width] / residue->values[pivot];
      column_sum += fabs (column[y]);
    }
  matrix_add_term (residue, terms, term, -1);
  return row_sum * column_sum;
}

gboolean
ggpu_terms_factor (const GgpuMatrix *kernel, int most, GgpuTerms *terms)
{
  g_autoptr (GgpuMatrix) residue = ggpu_matrix_new (kernel->width, kernel->height);
  g_auto (GgpuTerms) found = ggpu_terms_new (most, kernel->width, kernel->height);
  double magnitude = ggpu_matrix_sum_magnitudes (kernel);
  double growth = 0;

  memcpy (residue->values, kernel->values, ggpu_matrix_size (kernel) * sizeof (double));
  for (int term = 0; term < most && magnitude > 0; term++)
    {
      growth += residue_take_term (residue, &found, term);
      if (growth > MOST_GROWTH * magnitude)
        return FALSE;
      if (ggpu_matrix_sum_magnitudes (residue) <= MOST_RESIDUE * magnitude)
        {
          found.rows->height = found.columns->height = term + 1;
          *terms = (GgpuTerms){ ggpu_matrix_ref (found.rows), ggpu_matrix_ref (found.columns) };
          return TRUE;
        }
    }
  return FALSE;
}

GgpuMatrix *
ggpu_terms_expand (const GgpuTerms *terms)
{
  GgpuMatrix *kernel = ggpu_matrix_new (terms->rows->width, terms->columns->width);

  for (int term = 0; term < terms->rows->height; term++)
    matrix_add_term (kernel, terms, term, 1);
  return kernel;
}

gboolean
ggpu_terms_keep_zeros (const GgpuTerms *terms, const GgpuMatrix *kernel)
{
  for (int y = 0; y < kernel->height; y++)
    for (int x = 0; x < kernel->width; x++)
      for (int term = 0; ggpu_matrix_row (kernel, y)[x] == 0 && term < terms->rows->height; term++)
        if (ggpu_matrix_row (terms->rows, term)[x] != 0
            && ggpu_matrix_row (terms->columns, term)[y] != 0)
          return FALSE;
  return TRUE;
}
