/* A separable step with long, smooth lines of weights, such as a Gaussian's: see multipole-fit.h.
 *
 * A batch of input rows is turned, so that each cell holds one channel of a column, and is filtered
 * along x. It is turned back into panels, each a cell wide, which keep the last rows in a ring of
 * slots. Those are filtered along y. */
#include "native/linear/multipole-line.h"
#include "native/rows/input.h"
#include "native/rows/row.h"

enum
{
  BATCH_ROWS = GGPU_CELL_FLOATS,
  TURNING_COST = 20,      /* In taps. */
  MOST_PLAIN_TAPS = 128,  /* A product adds its taps in one go. */
  RING_BYTES = 768 << 10, /* Blocks are narrow enough for their rings to stay in the cache, */
  LEAST_HALOS = 2,        /* if they are then this many times as wide as their halo. */
};

typedef struct
{
  GgpuMultipole *x;
  GgpuMultipole *y;
} Term;

/* The sizes of what a block needs. */
typedef struct
{
  int n_segments; /* Of outputs along x. */
  int n_columns;  /* Of inputs. */
  int line_cells; /* For one channel of those. */
  int row_cells;  /* Of a row of inputs. */
  int n_panels;
  int out_cells; /* Of a row of outputs. */
  int ring_slots;
  int ring_cells;
} Sizes;

typedef struct
{
  const GgpuTask *task;
  const Term *terms;
  int n_terms;
  int channels;
  Sizes sizes;

  GgpuCell *rows;    /* The batch, as it is read. */
  GgpuCell *lines;   /* For each channel. */
  int *line_cells;   /* In `lines`, for each float of a row. */
  GgpuCell *columns; /* For each term: the batch filtered along x, a cell for each float. */
  GgpuCell *rings;   /* For each panel, and within that for each term. */
  int *ring_cells;   /* A line's list of cells, wrapped round the ring. */
  GgpuCell *outputs; /* A segment of rows. */
} Block;

/* Along x, and along y. */
static void
fits_init (GgpuMultipoleFit *fits, const GgpuStep *step)
{
  const gsize size = ggpu_matrix_size (step->rows);

  ggpu_multipole_fit (&fits[0], step->rows);
  if (size == ggpu_matrix_size (step->columns)
      && memcmp (step->rows->values, step->columns->values, size * sizeof (double)) == 0)
    fits[1] = fits[0];
  else
    ggpu_multipole_fit (&fits[1], step->columns);
}

/* The taps that the moments save, or 0 if an axis can't be filtered. */
static int
axes_count_saved (const GgpuSegments *x, const GgpuSegments *y)
{
  if ((x->n_moments == 0 && x->n_weights > MOST_PLAIN_TAPS)
      || (y->n_moments == 0 && y->n_weights > MOST_PLAIN_TAPS))
    return 0;
  return x->n_weights - ggpu_segments_cost (x) + y->n_weights - ggpu_segments_cost (y);
}

static gboolean
multipole_accepts (const GgpuStep *step)
{
  if (step->primitive != GGPU_PRIMITIVE_SEPARABLE || step->hypotenuse
      || ggpu_step_needs_double (step))
    return FALSE;

  const GgpuSegments guesses[]
      = { ggpu_segments_guess (step->rows), ggpu_segments_guess (step->columns) };
  GgpuMultipoleFit fits[2];

  if (axes_count_saved (&guesses[0], &guesses[1]) <= TURNING_COST)
    return FALSE;
  fits_init (fits, step);
  return axes_count_saved (&fits[0].segments, &fits[1].segments) > TURNING_COST;
}

/* Strides are odd numbers of cells, so that they don't crowd one set of the cache. */
static Sizes
sizes_new (const GgpuSegments *x, const GgpuSegments *y, int width, int channels)
{
  Sizes sizes
      = { .n_segments = ggpu_divide_up (width, x->segment),
          .n_columns = width + x->n_weights - 1,
          .n_panels = ggpu_divide_up (width * channels, GGPU_CELL_FLOATS),
          .ring_slots = ggpu_segments_count_slots (y) + ggpu_divide_up (BATCH_ROWS, y->segment) };

  sizes.line_cells
      = ((sizes.n_segments + ggpu_segments_count_slots (x)) * ggpu_segments_slot_size (x)) | 1;
  sizes.row_cells = ggpu_divide_up (sizes.n_columns * channels, GGPU_CELL_FLOATS) | 1;
  sizes.out_cells = sizes.n_panels | 1;
  sizes.ring_cells = (sizes.ring_slots * ggpu_segments_slot_size (y)) | 1;
  return sizes;
}

/* For one term. A last segment or panel may reach beyond the block. */
static int
sizes_count_columns (const Sizes *sizes, const GgpuSegments *x, int channels)
{
  return sizes->n_segments * x->segment * channels + GGPU_CELL_FLOATS;
}

static gsize
rings_size (const GgpuStep *step, const Sizes *sizes)
{
  return sizeof (GgpuCell) * step->rows->height * sizes->n_panels * sizes->ring_cells;
}

/* The halo's rows are filtered, but its columns are only read, so a tall block wastes least. */
static void
multipole_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  const GgpuSegments x = ggpu_segments_guess (step->rows);
  const GgpuSegments y = ggpu_segments_guess (step->columns);
  const int channels = step->from.channels;
  const Sizes tile = sizes_new (&x, &y, GGPU_TILE, channels);
  int tiles_across = needs->width / GGPU_TILE;
  int tiles_down = MIN (2 * y.n_weights, area->height + GGPU_TILE) / GGPU_TILE + 1;
  int narrow = MAX ((int)(RING_BYTES / rings_size (step, &tile)),
                    ggpu_divide_up (LEAST_HALOS * (x.n_weights - 1), GGPU_TILE));

  if (narrow < tiles_across)
    tiles_down
        = MAX (tiles_down, ggpu_divide_up (needs->height, GGPU_TILE) * tiles_across / narrow);
  if (needs->height < tiles_down * GGPU_TILE)
    {
      needs->width = MAX (tiles_across * needs->height / (tiles_down * GGPU_TILE), 1) * GGPU_TILE;
      needs->height = tiles_down * GGPU_TILE;
    }

  Sizes sizes = sizes_new (&x, &y, MIN (needs->width, area->width), channels);

  needs->scratch = rings_size (step, &sizes)
                   + sizeof (GgpuCell)
                         * ((gsize)BATCH_ROWS * sizes.row_cells + (gsize)channels * sizes.line_cells
                            + (gsize)step->rows->height * sizes_count_columns (&sizes, &x, channels)
                            + (gsize)y.segment * sizes.out_cells);
}

/* A Term for each, and then one of zeros. */
static gpointer
multipole_prepare (const GgpuStep *step, const GgpuBlockNeeds *needs)
{
  Term *terms = g_new0 (Term, step->rows->height + 1);
  GgpuMultipoleFit fits[2];

  fits_init (fits, step);
  for (int i = 0; i < step->rows->height; i++)
    terms[i] = (Term){ ggpu_multipole_new (&fits[0], ggpu_matrix_row (step->rows, i)),
                       ggpu_multipole_new (&fits[1], ggpu_matrix_row (step->columns, i)) };
  return terms;
}

static void
terms_free (gpointer terms)
{
  for (Term *term = terms; term->x; term++)
    {
      ggpu_multipole_free (term->x);
      ggpu_multipole_free (term->y);
    }
  g_free (terms);
}

/* Stale numbers in unused cells would only cost time. */
static GgpuCell *
cells_take_zeros (GgpuScratch *scratch, gsize n)
{
  GgpuCell *cells = ggpu_scratch_take (scratch, n * sizeof (GgpuCell));

  return cells ? memset (cells, 0, n * sizeof (GgpuCell)) : NULL;
}

static gboolean
block_init (Block *block, const GgpuTask *task)
{
  const Term *terms = task->prepared;
  const GgpuSegments *x = &terms->x->segments;
  const GgpuSegments *y = &terms->y->segments;
  const int channels = task->step->from.channels;
  const gsize n_terms = task->step->rows->height;
  const Sizes sizes = sizes_new (x, y, task->block.width, channels);
  const int row_floats = sizes.row_cells * GGPU_CELL_FLOATS;
  GgpuScratch *scratch = task->scratch;

  *block = (Block){ task, terms, (int)n_terms, channels, sizes };
  block->rows = cells_take_zeros (scratch, (gsize)BATCH_ROWS * sizes.row_cells);
  block->lines = cells_take_zeros (scratch, (gsize)channels * sizes.line_cells + 1);
  block->line_cells = ggpu_scratch_take (scratch, row_floats * sizeof (int));
  block->columns = cells_take_zeros (scratch, n_terms * sizes_count_columns (&sizes, x, channels));
  block->rings = ggpu_scratch_take (scratch, rings_size (task->step, &sizes));
  block->ring_cells = ggpu_scratch_take (scratch, terms->y->cells->len * sizeof (int));
  block->outputs = ggpu_scratch_take (scratch, sizeof (GgpuCell) * y->segment * sizes.out_cells);
  if (ggpu_scratch_failed (scratch))
    return FALSE;

  /* The floats after a row's end go to a spare cell. */
  for (int i = 0; i < row_floats; i++)
    block->line_cells[i]
        = i < sizes.n_columns * channels
              ? i % channels * sizes.line_cells + ggpu_segments_find_cell (x, i / channels)
              : channels * sizes.line_cells;
  return TRUE;
}

/* Float j of from[i * stride] becomes float i of to[places[j]]. */
GGPU_INLINE void
cells_turn (const GgpuCell *from, gssize stride, GgpuCell *to, const int *places)
{
  for (int quarter = 0; quarter < 4; quarter++)
    {
      GgpuFloats square[GGPU_LANES];

#pragma GCC unroll 8
      for (int i = 0; i < GGPU_LANES; i++)
        square[i] = from[(quarter % 2 * GGPU_LANES + i) * stride].halves[quarter / 2];
      ggpu_floats_transpose (square);
#pragma GCC unroll 8
      for (int i = 0; i < GGPU_LANES; i++)
        to[places[quarter / 2 * GGPU_LANES + i]].halves[quarter % 2] = square[i];
    }
}

static GgpuCell *
block_columns (const Block *block, int term)
{
  return block->columns
         + (gsize)term
               * sizes_count_columns (&block->sizes, &block->terms->x->segments, block->channels);
}

/* Reads the batch from the picture's row `y` on, and filters it along x. */
static void
block_filter_batch (const Block *block, int y)
{
  const GgpuTask *task = block->task;
  const Sizes *sizes = &block->sizes;
  const GgpuSegments *x = &block->terms->x->segments;
  const int slot_size = ggpu_segments_slot_size (x);
  const int ahead = ggpu_segments_count_slots (x) - 1;

  for (int i = 0; i < BATCH_ROWS; i++)
    ggpu_row_read (task->input, task->block.x - task->step->halo.left, y + i, sizes->n_columns,
                   block->rows + (gsize)i * sizes->row_cells);
  for (int i = 0; i < sizes->row_cells; i++)
    cells_turn (block->rows + i, sizes->row_cells, block->lines,
                block->line_cells + (gsize)i * GGPU_CELL_FLOATS);
  for (int c = 0; c < block->channels; c++)
    for (int i = -ahead; i < sizes->n_segments; i++)
      {
        GgpuCell *line = block->lines + (gsize)c * sizes->line_cells;

        ggpu_multipole_gather (block->terms->x, line + (gsize)(i + ahead) * slot_size);
        for (int term = 0; term < block->n_terms && i >= 0; term++)
          ggpu_multipole_sum (block->terms[term].x, line + (gsize)i * slot_size,
                              (const int *)block->terms[term].x->cells->data, 0,
                              block_columns (block, term) + (gsize)i * x->segment * block->channels
                                  + c,
                              block->channels, FALSE);
      }
}

/* Puts the filtered batch into the rings, as the block's input rows from `first` on, and gathers
 * the slots that it completes. */
static void
block_keep_batch (const Block *block, int first)
{
  const Sizes *sizes = &block->sizes;
  const GgpuSegments *y = &block->terms->y->segments;
  const int slot_size = ggpu_segments_slot_size (y);
  const int first_slot = (first + ggpu_segments_lead (y)) / y->segment;
  const int end_slot = (first + BATCH_ROWS + ggpu_segments_lead (y)) / y->segment;
  GgpuCell *ring = block->rings;
  int places[BATCH_ROWS];

  for (int i = 0; i < BATCH_ROWS; i++)
    places[i] = ggpu_segments_find_cell (y, first + i) % (sizes->ring_slots * slot_size);
  for (int panel = 0; panel < sizes->n_panels; panel++)
    for (int term = 0; term < block->n_terms; term++, ring += sizes->ring_cells)
      {
        cells_turn (block_columns (block, term) + (gsize)panel * GGPU_CELL_FLOATS, 1, ring, places);
        for (int slot = MAX (first_slot, 1); slot < end_slot; slot++)
          ggpu_multipole_gather (block->terms->y,
                                 ring + (gsize)(slot % sizes->ring_slots) * slot_size);
      }
}

static void
block_write_segment (const Block *block, int index)
{
  const GgpuTask *task = block->task;
  const Sizes *sizes = &block->sizes;
  const GgpuMultipole *line = block->terms->y;
  const int slot_size = ggpu_segments_slot_size (&line->segments);
  const int ring_size = sizes->ring_slots * slot_size;
  const int start = index % sizes->ring_slots * slot_size;
  const int top = index * line->segments.segment;
  GgpuCell *ring = block->rings;

  for (guint i = 0; i < line->cells->len; i++)
    {
      int cell = start + g_array_index (line->cells, int, i);

      block->ring_cells[i] = cell < ring_size ? cell : cell - ring_size;
    }
  for (int panel = 0; panel < sizes->n_panels; panel++)
    for (int term = 0; term < block->n_terms; term++, ring += sizes->ring_cells)
      ggpu_multipole_sum (block->terms[term].y, ring, block->ring_cells,
                          sizes->ring_cells * (gssize)sizeof (GgpuCell), block->outputs + panel,
                          sizes->out_cells, term > 0);
  for (int i = 0; i < MIN (line->segments.segment, task->block.height - top); i++)
    ggpu_row_write (task, task->block.x, task->block.y + top + i, task->block.width,
                    block->outputs + (gsize)i * sizes->out_cells);
}

/* Whether the border makes the batch from row `y` the same as the one before. */
static gboolean
input_batch_repeats (const GgpuInput *input, int y)
{
  for (int i = 1 - BATCH_ROWS; i < BATCH_ROWS; i++)
    if (!ggpu_input_row_repeats (input, y + i))
      return FALSE;
  return TRUE;
}

static void
multipole_run (const GgpuTask *task)
{
  const int top = task->block.y - task->step->halo.top;
  int n_read = 0;
  Block block;

  if (!block_init (&block, task))
    return;

  const GgpuSegments *y = &block.terms->y->segments;

  for (int i = 0; i * y->segment < task->block.height; i++)
    {
      for (; n_read < (i + 1) * y->segment + y->n_weights - 1; n_read += BATCH_ROWS)
        {
          if (n_read == 0 || !input_batch_repeats (task->input, top + n_read))
            block_filter_batch (&block, top + n_read);
          block_keep_batch (&block, n_read);
        }
      block_write_segment (&block, i);
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_multipole) = {
  .name = "multipole",
  .accepts = multipole_accepts,
  .size = multipole_size,
  .prepare = multipole_prepare,
  .free_prepared = terms_free,
  .run = multipole_run,
};
