/* The percentile of a large window, in any type.
 *
 * One channel of a tile is sorted once, and the sorted samples are cut into groups of 64. A window
 * remembers the group that held its last answer, and how many of its samples lie in lower groups.
 * A move by one row changes that count only at the window's edge, and the new answer is seldom more
 * than a group or two away. */
#include "native/rank/percentile-group.h"
#include "native/rank/percentile.h"

#include <string.h>

enum
{
  MAX_DIGIT_BITS = 11,
  MAX_TILE_SIDE = 256,
};

typedef GGPU_VECTOR (gint16, GGPU_VECTOR_SIZE) Shorts;

/* Half a key or less in the upper 32 bits, then the row and the column in 16 each. */
typedef guint64 Entry;

/* Positions count from the tile's first key. */
typedef struct
{
  const GgpuPercentileWindow *window;
  GgpuOutline outline;
  const GgpuKeyTile *tile;
  int channel;
  int width;
  int height;

  Entry *entries;
  Entry *spare;
  GgpuGroup *groups;
  gint16 *group_of;        /* By position. */
  const GgpuRunEnds *ends; /* In `group_of`. */

  /* By column of outputs. */
  gint16 pivots[MAX_TILE_SIDE];
  guint16 below[MAX_TILE_SIDE];
  guint16 places[MAX_TILE_SIDE];
  guint64 inside[MAX_TILE_SIDE]; /* Which samples of the pivot's group are in the window. */
} Ranks;

GGPU_INLINE guint64
key_get (const GgpuKeyTile *tile, int x, int y, int channel, int key_size)
{
  const void *keys = tile->keys;
  int i = y * tile->stride + x * tile->channels + channel;

  return key_size == 1   ? ((const guint8 *)keys)[i]
         : key_size == 2 ? ((const guint16 *)keys)[i]
         : key_size == 4 ? ((const guint32 *)keys)[i]
                         : ((const guint64 *)keys)[i];
}

/* One pass of a radix sort. */
static void
entries_sort_digit (Ranks *ranks, int shift, int bits)
{
  const Entry *restrict from = ranks->entries;
  Entry *restrict to = ranks->spare;
  int n = ranks->width * ranks->height;
  guint32 mask = (1 << bits) - 1;
  guint32 next[1 << MAX_DIGIT_BITS];
  guint32 total = 0;

  memset (next, 0, sizeof *next << bits);
  for (int i = 0; i < n; i++)
    next[from[i] >> shift & mask]++;
  for (guint32 digit = 0; digit <= mask; digit++)
    {
      total += next[digit];
      next[digit] = total - next[digit];
    }
  for (int i = 0; i < n; i++)
    to[next[from[i] >> shift & mask]++] = from[i];

  ranks->spare = ranks->entries;
  ranks->entries = to;
}

/* A stable sort, which passes over the bits that all entries share. */
static void
entries_sort (Ranks *ranks, guint32 varying)
{
  int low = g_bit_nth_lsf (varying, -1);
  int high = g_bit_nth_msf (varying, -1) + 1;

  for (int passes = (high - low + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS; varying && passes; passes--)
    {
      int bits = (high - low) / passes;

      entries_sort_digit (ranks, 32 + low, bits);
      low += bits;
    }
}

/* Returns FALSE if all keys are equal. */
GGPU_INLINE gboolean
ranks_sort (Ranks *ranks, int key_size)
{
  const GgpuKeyTile tile = *ranks->tile;
  const int channel = ranks->channel;
  const int width = ranks->width;
  const int step = ggpu_scatter_step (ranks->height);
  guint64 first = key_get (&tile, 0, 0, channel, key_size);
  guint64 varying = 0;
  Entry *entry = ranks->entries;

  for (int i = 0, y = 0; i < ranks->height; i++, y = (y + step) % ranks->height)
    for (int x = 0; x < width; x++)
      {
        guint64 key = key_get (&tile, x, y, channel, key_size);

        varying |= key ^ first;
        *entry++ = key << 32 | (guint32)y << 16 | (guint32)x;
      }
  entries_sort (ranks, varying);

  if (varying >> 32)
    {
      for (entry = ranks->entries; entry < ranks->entries + width * ranks->height; entry++)
        {
          guint64 key
              = key_get (&tile, (guint16)*entry, (guint16)(*entry >> 16), channel, key_size);

          *entry = key >> 32 << 32 | (guint32)*entry;
        }
      entries_sort (ranks, varying >> 32);
    }
  return varying != 0;
}

static void
ranks_group (const Ranks *ranks)
{
  int n = ranks->width * ranks->height;

  for (int g = 0; g * GGPU_GROUP_SIZE < n; g++)
    {
      const Entry *restrict entries = ranks->entries + g * GGPU_GROUP_SIZE;
      GgpuGroup *restrict group = &ranks->groups[g];
      gint16 *restrict group_of = ranks->group_of;
      int size = MIN (GGPU_GROUP_SIZE, n - g * GGPU_GROUP_SIZE);

      for (int i = 0; i < size; i++)
        {
          group->x[i] = (gint16)entries[i];
          group->y[i] = (gint16)(entries[i] >> 16);
        }
      for (int i = 0; i < size; i++)
        group_of[group->y[i] * ranks->width + group->x[i]] = g;
      for (int i = size; i < GGPU_GROUP_SIZE; i++)
        group->x[i] = group->y[i] = -1;
    }
}

/* Moves a column's pivot by one group, unless that holds the answer. Returns whether it does. */
GGPU_INLINE gboolean
ranks_try (Ranks *ranks, int column, int row, gboolean is_regular)
{
  int below = ranks->below[column];
  int place = ranks->places[column];
  int down = below > place;
  int pivot = ranks->pivots[column] - down;
  const GgpuGroup *group = &ranks->groups[pivot];
  guint64 inside
      = is_regular ? ggpu_group_inside (group, &ranks->outline, column + ranks->outline.radius_x,
                                        row + ranks->outline.radius_y)
                   : ggpu_group_look_up (group, ranks->window, column, row);
  int count = __builtin_popcountll (inside);
  int up = place - below >= count;

  below += (up - down) * count;
  ranks->pivots[column] = pivot + up;
  ranks->below[column] = below;
  ranks->inside[column] = inside;
  return !up & (below <= place);
}

/* Moves every column's pivot to its answer. The columns take turns, since the processor can't
 * predict how many moves one needs. */
GGPU_INLINE void
ranks_settle (Ranks *ranks, int row, gboolean is_regular)
{
  guint16 unsettled[MAX_TILE_SIDE];
  int n = ranks->tile->width;

  for (int column = 0; column < n; column++)
    unsettled[column] = column;

  while (n > 0)
    {
      int n_left = 0;

      for (int i = 0; i < n; i++)
        {
          int column = unsettled[i];

          unsettled[n_left] = column;
          n_left += !ranks_try (ranks, column, row, is_regular);
        }
      n = n_left;
    }
}

/* Starts a column of the first row from its left neighbour. */
static void
ranks_step_right (Ranks *ranks, int column)
{
  const GgpuShape *shape = ranks->window->shape;
  const gint16 *anchor
      = ranks->group_of + shape->halo.top * ranks->width + shape->halo.left + column;
  int pivot = ranks->pivots[column - 1];
  int below = ranks->below[column - 1];

  for (const GgpuChord *chord = shape->chords; chord < shape->chords + shape->n_chords; chord++)
    {
      const gint16 *leaving = anchor + (chord->dy * ranks->width + chord->dx - 1);

      below += (leaving[chord->length] < pivot) - (leaving[0] < pivot);
    }
  ranks->pivots[column] = pivot;
  ranks->below[column] = below;
}

/* Moves every column's window from the row above to `row`. */
static void
ranks_step_down (Ranks *ranks, int row)
{
  const GgpuPercentileWindow *window = ranks->window;
  const gint16 *above
      = ranks->group_of + (row - 1 + window->radius_y) * ranks->width + window->radius_x;
  const GgpuRunEnds *ends = ranks->ends;
  int n = window->n_runs;

  for (int x = 0; x < ranks->tile->width; x += GGPU_N_COUNTS)
    {
      Shorts pivots = GGPU_AT (Shorts, &ranks->pivots[x]);
      Shorts change = { 0 };

      /* A true comparison is -1. */
      for (int i = 0; i < n; i++)
        change += (GGPU_AT (Shorts, &above[x + ends[i].top]) < pivots)
                  - (GGPU_AT (Shorts, &above[x + ends[i].end]) < pivots);
      GGPU_AT (GgpuU16s, &ranks->below[x]) += (GgpuU16s)change;
    }
}

static void
ranks_find_row (Ranks *ranks, int row)
{
  const GgpuKeyTile *tile = ranks->tile;
  const guint16 *place = ranks->window->place;

  for (int column = 0; column < tile->width && (row == 0 || tile->skipped); column++)
    {
      int sample = row * tile->stride + column * tile->channels + ranks->channel;

      ranks->places[column] = place[tile->skipped ? tile->skipped[sample] : 0];
    }

  if (row > 0)
    {
      ranks_step_down (ranks, row);
      if (ranks->window->is_regular)
        ranks_settle (ranks, row, TRUE);
      else
        ranks_settle (ranks, row, FALSE);
      return;
    }

  ranks->pivots[0] = 0;
  ranks->below[0] = 0;
  for (int column = 0; column < tile->width; column++)
    {
      if (column > 0)
        ranks_step_right (ranks, column);
      while (!ranks_try (ranks, column, 0, ranks->window->is_regular))
        continue;
    }
}

GGPU_INLINE void
channel_select (Ranks *ranks, int key_size)
{
  const GgpuKeyTile tile = *ranks->tile;

  if (!ranks_sort (ranks, key_size))
    {
      for (int row = 0; row < tile.height; row++)
        for (int i = ranks->channel; i < tile.width * tile.channels; i += tile.channels)
          memcpy (tile.results + (row * tile.stride + i) * key_size, tile.keys + i * key_size,
                  key_size);
      return;
    }

  ranks_group (ranks);
  for (int row = 0; row < tile.height; row++)
    {
      const guint8 *keys = tile.keys + ranks->channel * key_size;
      guint8 *results = tile.results + (row * tile.stride + ranks->channel) * key_size;

      ranks_find_row (ranks, row);
      for (int column = 0; column < tile.width; column++)
        {
          const GgpuGroup *group = &ranks->groups[ranks->pivots[column]];
          int i = ggpu_bits_find (ranks->inside[column],
                                  ranks->places[column] - ranks->below[column]);

          memcpy (results + column * tile.channels * key_size,
                  keys + (group->y[i] * tile.stride + group->x[i] * tile.channels) * key_size,
                  key_size);
        }
    }
}

void
ggpu_ranks_select (const GgpuTask *task, const GgpuKeyTile *tile, int channel)
{
  const GgpuPercentileWindow *window = task->prepared;
  int width = tile->width + 2 * window->radius_x;
  int height = tile->height + 2 * window->radius_y;
  gsize n = (gsize)width * height;
  gsize n_groups = n / GGPU_GROUP_SIZE + 1;
  guint mark = ggpu_scratch_mark (task->scratch);
  Ranks ranks = { .window = window,
                  .outline = ggpu_outline_new (window),
                  .tile = tile,
                  .channel = channel,
                  .width = width,
                  .height = height };

  ranks.entries = ggpu_scratch_take (task->scratch, n * sizeof (Entry));
  ranks.spare = ggpu_scratch_take (task->scratch, n * sizeof (Entry));
  ranks.groups = ggpu_scratch_take (task->scratch, n_groups * sizeof (GgpuGroup));
  ranks.group_of = ggpu_scratch_take (task->scratch, n * sizeof (gint16));
  ranks.ends = ggpu_run_ends_take (task->scratch, window, 1, width);
  if (ggpu_scratch_failed (task->scratch))
    return;

  if (tile->key_size == 1)
    channel_select (&ranks, 1);
  else if (tile->key_size == 2)
    channel_select (&ranks, 2);
  else if (tile->key_size == 4)
    channel_select (&ranks, 4);
  else
    channel_select (&ranks, 8);
  ggpu_scratch_rewind (task->scratch, mark);
}

gsize
ggpu_ranks_scratch (const GgpuStep *step, int width, int height)
{
  return ggpu_percentile_scratch (step, width, height)
         + (gsize)(width + ggpu_halo_width (&step->halo))
               * (height + ggpu_halo_height (&step->halo)) * 3 * sizeof (Entry);
}

static void
tile_select (const GgpuTask *task, const GgpuKeyTile *tile)
{
  const GgpuPercentileWindow *window = task->prepared;

  for (int i = 0; i < window->n_channels; i++)
    ggpu_ranks_select (task, tile, window->first_channel + i);
}

/* A larger tile sorts its halo less often, but then more of the sorted samples lie outside each
 * window, and must be stepped over. */
static int
tile_side (int window_side, int block_side)
{
  return ggpu_percentile_tile_side (CLAMP (3 * window_side, GGPU_N_COUNTS, MAX_TILE_SIDE),
                                    block_side);
}

static gboolean
ranks_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_PERCENTILE;
}

static void
ranks_size (const GgpuStep *step, const GeglRectangle *area, GgpuBlockNeeds *needs)
{
  needs->scratch
      = ggpu_ranks_scratch (step, tile_side (ggpu_halo_width (&step->halo), needs->width),
                            tile_side (ggpu_halo_height (&step->halo), needs->height));
}

static void
ranks_make_block (const GgpuTask *task)
{
  const GgpuHalo *halo = &task->step->halo;

  ggpu_percentile_run (task, task->prepared, tile_side (ggpu_halo_width (halo), task->block.width),
                       tile_side (ggpu_halo_height (halo), task->block.height), tile_select);
}

const GgpuMethod GGPU_ISA (ggpu_method_ranks) = {
  .name = "ranks",
  .accepts = ranks_accepts,
  .size = ranks_size,
  .prepare = ggpu_percentile_prepare,
  .free_prepared = (GDestroyNotify)ggpu_percentile_window_free,
  .run = ranks_make_block,
};
