/* Correlation with a long, smooth line of weights, such as a wide Gaussian, in far fewer taps. It
 * is the idea of the fast multipole method.
 *
 * The axis is cut into segments. Take a segment of outputs, and a segment of inputs that lies
 * inside all their windows. The weights between the two are close to a polynomial, so a few
 * interpolation nodes can stand for each segment. Only the two ends of the window are summed tap by
 * tap, so no pixel outside it has any effect. */
#pragma once

#include "native/linear/weighted-sum.h"
#include "native/scratch.h"

#define ggpu_multipole_init GGPU_ISA (ggpu_multipole_init)
#define ggpu_multipole_rows GGPU_ISA (ggpu_multipole_rows)
#define ggpu_multipole_run GGPU_ISA (ggpu_multipole_run)

enum
{
  GGPU_MULTIPOLE_NODES = 5,
  GGPU_MULTIPOLE_MOST_SEGMENT = 96,
};

typedef struct
{
  const double *weights;
  int n_weights;
  int segment; /* Its length. */
  int n_far;   /* The whole segments in a window. With 0, every tap is summed. */
  int nodes[GGPU_MULTIPOLE_NODES];
  double shares[GGPU_MULTIPOLE_MOST_SEGMENT][GGPU_MULTIPOLE_NODES]; /* By place and node. */
} GgpuMultipole;

/* Returns whether interpolation is faster than a direct sum, and as accurate. If not,
 * ggpu_multipole_run() sums every tap. */
gboolean ggpu_multipole_init (GgpuMultipole *line, const double *weights, int n_weights);

/* How many rows ggpu_multipole_run() takes from its scratch. */
gsize ggpu_multipole_rows (const GgpuMultipole *line);

/* It may change `row`. */
typedef void (*GgpuRowFunc) (gpointer data, int index, guint8 *row);

/* Gives `emit` the sum of weights[t] * rows[i + t] for each i below `n`. A row is `size` bytes of
 * floats, with slack for a vector. */
void ggpu_multipole_run (const GgpuMultipole *line, const guint8 *const *rows, int n, gsize size,
                         GgpuScratch *scratch, GgpuRowFunc emit, gpointer data);
