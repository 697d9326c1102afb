/* The sums of multipole-fit.h.
 *
 * Several lines are filtered at once, side by side in a cell. The input lies in slots, each with
 * the cells of a segment and then those of its moments. The windows of the outputs of segment
 * number i begin in slot i. */
#pragma once

#include "native/linear/multipole-fit.h"
#include "native/vector.h"

#define ggpu_multipole_new GGPU_ISA (ggpu_multipole_new)
#define ggpu_multipole_free GGPU_ISA (ggpu_multipole_free)
#define ggpu_multipole_gather GGPU_ISA (ggpu_multipole_gather)
#define ggpu_multipole_sum GGPU_ISA (ggpu_multipole_sum)

enum
{
  GGPU_CELL_FLOATS = 2 * GGPU_LANES
};

typedef struct
{
  GgpuFloats halves[2];
} GgpuCell;

/* The unused cells before input 0, which make the far inputs begin a slot. */
static inline int
ggpu_segments_lead (const GgpuSegments *segments)
{
  return segments->segment - 1 - (segments->far_start + segments->segment - 1) % segments->segment;
}

/* In cells. */
static inline int
ggpu_segments_slot_size (const GgpuSegments *segments)
{
  return segments->segment + segments->n_moments;
}

static inline int
ggpu_segments_find_cell (const GgpuSegments *segments, int input)
{
  int place = input + ggpu_segments_lead (segments);

  return place + place / segments->segment * segments->n_moments;
}

/* Those that hold the windows of one segment of outputs. */
static inline int
ggpu_segments_count_slots (const GgpuSegments *segments)
{
  return (ggpu_segments_lead (segments) + segments->n_weights - 2) / segments->segment + 2;
}

/* The sums for one line of weights. */
typedef struct
{
  GgpuSegments segments;

  /* Of int: all that ggpu_multipole_sum() reads, from the start of the first slot. */
  GArray *cells;

  /* Private. */
  GArray *weights;
  GArray *products;
  int first_coarse;
  int first_output;
  int first_direct;
} GgpuMultipole;

GgpuMultipole *ggpu_multipole_new (const GgpuMultipoleFit *fit, const double *weights);
void ggpu_multipole_free (GgpuMultipole *line);

/* Fills the moments of a slot from its segment. They serve any line with the same fit. */
void ggpu_multipole_gather (const GgpuMultipole *line, GgpuCell *slot);

/* Makes a segment of outputs, `stride` cells apart, or `adds` them. `cells` is the line's own list
 * if the first slot is at `slots`, or says where those cells lie instead, as in a ring. The first
 * slot's moments are overwritten. Cells beyond the windows may hold anything, but are fastest if
 * finite. The next call's cells lie `ahead` bytes further, for a prefetch. */
void ggpu_multipole_sum (const GgpuMultipole *line, GgpuCell *slots, const int *cells, gssize ahead,
                         GgpuCell *to, gssize stride, gboolean adds);
