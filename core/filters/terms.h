/* A kernel as a sum of outer products, which line passes can apply. */
#pragma once

#include "plan/matrix.h"

/* Row t of `rows` holds term t's weights along x, and row t of `columns` those along y. */
typedef struct
{
  GgpuMatrix *rows;
  GgpuMatrix *columns;
} GgpuTerms;

/* Filled with zeros. */
GgpuTerms ggpu_terms_new (int n_terms, int width, int height);
void ggpu_terms_clear (GgpuTerms *terms);

/* Finds at most `most` terms whose sum is `kernel`, well within the filters' accuracy. */
gboolean ggpu_terms_factor (const GgpuMatrix *kernel, int most, GgpuTerms *terms);

/* The sum of the terms. */
GgpuMatrix *ggpu_terms_expand (const GgpuTerms *terms);

/* Whether the terms touch only the non-zero cells of `kernel`. */
gboolean ggpu_terms_keep_zeros (const GgpuTerms *terms, const GgpuMatrix *kernel);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuTerms, ggpu_terms_clear)
