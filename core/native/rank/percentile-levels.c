/* The percentile of a large square, disc or diamond, in 8 bits.
 *
 * One channel of a tile becomes a list of positions for each level, in the order of the rows. A
 * window remembers its last answer, and how many of its samples lie below that level and on it. A
 * move by one row changes both counts only at the window's edge, and mostly the answer stays. If
 * not, the window counts its samples on the next level, in that list's part for its own rows. */
#include "native/rank/percentile-positions.h"

enum
{
  N_LEVELS = 256,
  MOST_INPUT_WIDTH = 256, /* A column's number fits a byte. */
  TILE_WIDTH = 128,
  TILE_HEIGHT = 256,
  SIGN = 0x80, /* Flipped in the plane, since processors compare signed bytes. */

  /* The answers of smaller windows move too often, and a network is faster. */
  LEAST_AREA = 300,
  LEAST_RECTANGLE = 500,

  /* Work, in the time that testing one position takes. */
  COUNT_WORK = 64,
  EMPTY_LEVEL_WORK = 8,
  RANKS_WORK = 512, /* What the method "ranks" needs for an output. */
  SPARE_ROWS = 48,  /* An edge along a row brings the work of many at once. */
};

typedef GGPU_VECTOR (gint8, GGPU_VECTOR_SIZE) Chars;

/* Where each level's list ends, after some number of rows. */
typedef struct
{
  guint32 of_level[N_LEVELS];
} ListEnds;

/* Positions count from the tile's first key. */
typedef struct
{
  const GgpuPercentileWindow *window;
  Outline outline;
  const GgpuKeyTile *tile;
  int channel;
  int width;
  int height;

  gint8 *plane;
  const GgpuRunEnds *ends; /* In `plane`. */
  Position *lists;
  ListEnds *ring; /* For the last numbers of rows, one more than the window has. */
  gint64 work;

  /* By column of outputs. */
  guint8 answers[TILE_WIDTH];
  guint16 below[TILE_WIDTH];
  guint16 equal[TILE_WIDTH];
  guint16 places[TILE_WIDTH];
} Levels;

static gboolean
levels_are_all_equal (const Levels *levels)
{
  const GgpuKeyTile *tile = levels->tile;
  const guint8 *keys = tile->keys + levels->channel;
  guint8 varying = 0;

  for (int y = 0; y < levels->height && !varying; y++)
#pragma GCC unroll 4
    for (int x = 0; x < levels->width; x++)
      varying |= keys[y * tile->stride + x * tile->channels] ^ keys[0];
  return !varying;
}

/* Fills the plane, and makes room for each level's list. */
static void
levels_start (Levels *levels)
{
  const GgpuKeyTile tile = *levels->tile;
  const int width = levels->width;
  guint32 counts[N_LEVELS] = { 0 };
  guint32 total = 0;

  for (int y = 0; y < levels->height; y++)
    {
      const guint8 *keys = tile.keys + y * tile.stride + levels->channel;
      gint8 *row = levels->plane + y * width;

#pragma GCC unroll 4
      for (int x = 0; x < width; x++, keys += tile.channels)
        {
          guint8 key = *keys;

          row[x] = (gint8)(key ^ SIGN);
          counts[key]++;
        }
    }
  for (int level = 0; level < N_LEVELS; level++)
    {
      levels->ring->of_level[level] = total;
      total += counts[level];
    }
}

static ListEnds *
levels_list_ends (const Levels *levels, int n_rows)
{
  return &levels->ring[n_rows % (2 * levels->window->radius_y + 2)];
}

static void
levels_list_row (const Levels *levels, int y)
{
  const GgpuKeyTile tile = *levels->tile;
  const guint8 *keys = tile.keys + y * tile.stride + levels->channel;
  Position *lists = levels->lists;
  ListEnds *ends = levels_list_ends (levels, y + 1);

  *ends = *levels_list_ends (levels, y);
#pragma GCC unroll 4
  for (int position = y << 8, end = position + levels->width; position < end; position++)
    {
      lists[ends->of_level[*keys]++] = (Position)position;
      keys += tile.channels;
    }
}

/* Finds the first row's answers with a histogram that slides along it. */
static void
levels_find_first_row (Levels *levels)
{
  const GgpuShape *shape = levels->window->shape;
  const guint8 *anchor
      = (const guint8 *)levels->plane + shape->halo.top * levels->width + shape->halo.left;
  guint16 counts[N_LEVELS] = { 0 };

  for (int column = 0; column < levels->tile->width; column++)
    {
      int level = 0;
      int below = 0;

      for (const GgpuChord *chord = shape->chords; chord < shape->chords + shape->n_chords; chord++)
        {
          const guint8 *first = anchor + (chord->dy * levels->width + chord->dx + column);

          if (column > 0)
            counts[first[-1] ^ SIGN]--;
          for (int i = column > 0 ? chord->length - 1 : 0; i < chord->length; i++)
            counts[first[i] ^ SIGN]++;
        }
      while (below + counts[level] <= levels->places[column])
        below += counts[level++];
      levels->answers[column] = level;
      levels->below[column] = below;
      levels->equal[column] = counts[level];
    }
}

/* Moves every column's window from the row above to `row`. */
static void
levels_step_down (Levels *levels, int row)
{
  const GgpuPercentileWindow *window = levels->window;
  const gint8 *above
      = levels->plane + (row - 1 + window->radius_y) * levels->width + window->radius_x;
  const GgpuRunEnds *ends = levels->ends;

  for (int x = 0; x < levels->tile->width; x += GGPU_VECTOR_SIZE)
    for (int first = 0; first < window->n_runs; first += G_MAXINT8)
      {
        Chars answers = (Chars)(GGPU_AT (GgpuBytes, &levels->answers[x]) ^ SIGN);
        GgpuBytes below[2] = { 0 };
        GgpuBytes equal[2] = { 0 };

        for (int i = first, end = MIN (first + G_MAXINT8, window->n_runs); i < end; i++)
          {
            Chars leaving = GGPU_AT (const Chars, &above[x + ends[i].top]);
            Chars entering = GGPU_AT (const Chars, &above[x + ends[i].end]);

            below[0] += (GgpuBytes)(leaving < answers);
            below[1] += (GgpuBytes)(entering < answers);
            equal[0] += (GgpuBytes)(leaving == answers);
            equal[1] += (GgpuBytes)(entering == answers);
          }

        gint8 changes[2][GGPU_VECTOR_SIZE];

        GGPU_AT (GgpuBytes, changes[0]) = below[0] - below[1];
        GGPU_AT (GgpuBytes, changes[1]) = equal[0] - equal[1];
        for (int i = 0; i < GGPU_VECTOR_SIZE; i++)
          {
            levels->below[x + i] += changes[0][i];
            levels->equal[x + i] += changes[1][i];
          }
      }
}

GGPU_INLINE gboolean
levels_are_settled (const Levels *levels, int column)
{
  return (guint)(levels->places[column] - levels->below[column]) < levels->equal[column];
}

/* Moves every column's answer, a level at a time, until it is right. The columns take turns, since
 * the processor can't predict how many moves one needs. */
GGPU_INLINE void
levels_settle (Levels *levels, int row, Measure measure)
{
  const GgpuPercentileWindow *window = levels->window;
  const guint32 *starts = levels_list_ends (levels, row)->of_level;
  const guint32 *ends = levels_list_ends (levels, row + 2 * window->radius_y + 1)->of_level;
  const int first_centre = (row + window->radius_y) << 8 | window->radius_x;
  const Position *lists = levels->lists;
  const gint16 limit = levels->outline.limit;
  int unsettled[TILE_WIDTH];
  gint64 work = 0;
  int n = 0;

  for (int column = 0, width = levels->tile->width; column < width; column++)
    {
      unsettled[n] = column;
      n += !levels_are_settled (levels, column);
    }
  while (n > 0)
    {
      int n_left = 0;

      for (int i = 0; i < n; i++)
        {
          int column = unsettled[i];
          int below = levels->below[column];
          int down = -(below > levels->places[column]);
          int level = levels->answers[column] + (down | 1);

          for (; G_UNLIKELY (starts[level] == ends[level]); level += down | 1)
            work += EMPTY_LEVEL_WORK;

          int length = (int)(ends[level] - starts[level]);
          int count = positions_count (lists + starts[level], length,
                                       (Position)(first_centre + column), limit, measure);

          work += COUNT_WORK + length;
          levels->below[column] = below - (count & down) + (levels->equal[column] & ~down);
          levels->equal[column] = count;
          levels->answers[column] = level;
        }

      /* In the loop above, these stores would make each column wait for the last one's count. */
      for (int i = 0; i < n; i++)
        {
          int column = unsettled[i];

          unsettled[n_left] = column;
          n_left += !levels_are_settled (levels, column);
        }
      n = n_left;
    }
  levels->work += work;
}

static void
levels_find_row (Levels *levels, int row)
{
  const GgpuKeyTile tile = *levels->tile;
  const guint16 *place = levels->window->place;
  const int first = row * tile.stride + levels->channel;

  for (int column = 0; column < tile.width && (row == 0 || tile.skipped); column++)
    levels->places[column] = place[tile.skipped ? tile.skipped[first + column * tile.channels] : 0];
  if (row == 0)
    levels_find_first_row (levels);
  else
    {
      levels_step_down (levels, row);
      if (levels->outline.measure == MEASURE_DISC)
        levels_settle (levels, row, MEASURE_DISC);
      else if (levels->outline.measure == MEASURE_DIAMOND)
        levels_settle (levels, row, MEASURE_DIAMOND);
      else
        levels_settle (levels, row, MEASURE_SQUARE);
    }
}

/* Gives up, and returns FALSE, where answers keep jumping between common levels, as on stripes. */
static gboolean
levels_select (Levels *levels)
{
  const GgpuKeyTile tile = *levels->tile;
  const gboolean is_flat = levels_are_all_equal (levels);
  int n_listed = 0;

  levels->work = 0;
  if (is_flat)
    memset (levels->answers, tile.keys[levels->channel], sizeof levels->answers);
  else
    levels_start (levels);
  for (int row = 0; row < tile.height; row++)
    {
      guint8 *results = tile.results + row * tile.stride + levels->channel;

      while (!is_flat && n_listed <= row + 2 * levels->window->radius_y)
        levels_list_row (levels, n_listed++);
      if (!is_flat)
        levels_find_row (levels, row);
      if (levels->work > (gint64)RANKS_WORK * tile.width * (row + SPARE_ROWS))
        return FALSE;
#pragma GCC unroll 4
      for (int column = 0; column < tile.width; column++)
        results[column * tile.channels] = levels->answers[column];
    }
  return TRUE;
}

static void
tile_select (const GgpuTask *task, const GgpuKeyTile *tile)
{
  const GgpuPercentileWindow *window = task->prepared;
  Levels levels = { .window = window,
                    .outline = outline_find (window),
                    .tile = tile,
                    .width = tile->width + 2 * window->radius_x,
                    .height = tile->height + 2 * window->radius_y };
  gsize n = (gsize)levels.width * levels.height;

  levels.plane = ggpu_scratch_take (task->scratch, n);
  levels.ends = ggpu_run_ends_take (task->scratch, window, 1, levels.width);
  levels.lists = ggpu_scratch_take (task->scratch, n * sizeof (Position));
  levels.ring = ggpu_scratch_take (task->scratch, (2 * window->radius_y + 2) * sizeof (ListEnds));
  for (int i = 0; i < window->n_channels && !ggpu_scratch_failed (task->scratch); i++)
    {
      levels.channel = window->first_channel + i;
      if (!levels_select (&levels))
        ggpu_ranks_select (task, tile, levels.channel);
    }
}

static gboolean
levels_accepts (const GgpuStep *step)
{
  if (step->primitive != GGPU_PRIMITIVE_PERCENTILE || step->from.type != GGPU_TYPE_U8
      || step->shape->area < (step->shape->is_rectangle ? LEAST_RECTANGLE : LEAST_AREA))
    return FALSE;

  g_autoptr (GgpuPercentileWindow) window = ggpu_percentile_window_new (step);

  return outline_find (window).measure != N_MEASURES;
}

static int
tile_width (const GgpuStep *step, int block_width)
{
  int most = MIN (TILE_WIDTH, MOST_INPUT_WIDTH - ggpu_halo_width (&step->halo) / 2 * 2);

  return ggpu_percentile_tile_side (most, block_width);
}

static void
levels_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch = ggpu_ranks_scratch (step, tile_width (step, needs->width),
                                       ggpu_percentile_tile_side (TILE_HEIGHT, needs->height))
                   + ggpu_halo_height (&step->halo) * sizeof (ListEnds);
}

static void
levels_make_block (const GgpuTask *task)
{
  ggpu_percentile_run (task, task->prepared, tile_width (task->step, task->block.width),
                       ggpu_percentile_tile_side (TILE_HEIGHT, task->block.height), tile_select);
}

const GgpuMethod GGPU_ISA (ggpu_method_levels) = {
  .name = "levels",
  .accepts = levels_accepts,
  .size = levels_size,
  .prepare = ggpu_percentile_prepare,
  .free_prepared = (GDestroyNotify)ggpu_percentile_window_free,
  .run = levels_make_block,
};
