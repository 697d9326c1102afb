/* The minimum over any shape, by its horizontal chords. Level k of a table holds the minimum of the
 * 2^k keys from each place on, so any chord is the minimum of two entries of one level.
 *
 * A level has a row for each row of `src` from a first one on, and a last one for a constant
 * border. It is as wide as `dst` with its halo. `table` is its width, its pitch, the reach to the
 * left, and that first row. */
#include "slide.h"

INLINE uint
level_size (int4 table, int rows)
{
  return (uint)table.y * (rows + 1);
}

__kernel void
chords_start (STEP_PARAMETERS, __global carried *restrict levels, int4 table)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int rows = GET_IMAGE_HEIGHT (src) - table.w;

  if (x >= table.x)
    return;

  int column = src_column (&step, x + step.offset.x - table.z);

  UNROLL
  for (int i = 0; i < 4; i++)
    {
      int y = get_global_id (1) * 4 + i;
      int row = y < rows ? y + table.w : -1;
      value keys = decode (&step, read_mapped (&step, column, row));

      if (y <= rows)
        levels[(uint)y * table.y + x]
            = carry (step.border == BORDER_IGNORE && (column | row) < 0 ? IDENTITY : keys);
    }
}

/* Makes the `count` levels after `level`, one or two, from one read of it. */
__kernel void
chords_double (__global carried *levels, int4 table, int rows, int level, int count)
{
  int x = get_global_id (0);
  int y = get_global_id (1);
  uint size = level_size (table, rows);
  __global carried *row = levels + (level * size + (uint)y * table.y);
  value keys[4];

  if (x >= table.x || y > rows)
    return;
  UNROLL
  for (int i = 0; i < 4; i++)
    keys[i] = uncarry (row[min (x + (i << level), table.x - 1)]);
  row[size + x] = carry (combine (keys[0], keys[1]));
  if (count == 2)
    row[2 * size + x] = carry (combine (combine (keys[0], keys[1]), combine (keys[2], keys[3])));
}

/* A chord is the places of its two entries in a row of level 0, and its dy. */
__kernel void
chords_combine (STEP_PARAMETERS, __global const carried *restrict levels, int4 table,
                __global const int4 *restrict chords, int count)
{
  const Step step = STEP_FROM_PARAMETERS;
  int x = get_global_id (0);
  int y = get_global_id (1) * 8;
  int rows = GET_IMAGE_HEIGHT (src) - table.w;
  value least[8];

  if (!dst_holds (&step, x, y))
    return;
  eight_clear (least);
  ROLLED
  for (int c = 0; c < count; c++)
    {
      int4 chord = chords[c];
      int top = y + step.offset.y + chord.z - table.w;
      __global const carried *first = levels + ((uint)chord.x + x);
      __global const carried *last = levels + ((uint)chord.y + x);
      uint starts[8];

      if (top >= 0 && top + 8 <= rows)
        {
          UNROLL
          for (int i = 0; i < 8; i++)
            starts[i] = (uint)(top + i) * table.y;
        }
      else
        {
          UNROLL
          for (int i = 0; i < 8; i++)
            starts[i]
                = min ((uint)(src_row (&step, top + table.w + i) - table.w), (uint)rows) * table.y;
        }
      UNROLL
      for (int i = 0; i < 8; i++)
        least[i]
            = combine (least[i], combine (uncarry (first[starts[i]]), uncarry (last[starts[i]])));
    }
  write_down (&step, x, y, least);
}
