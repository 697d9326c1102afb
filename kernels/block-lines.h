/* Line passes for a sum or a minimum over more than BLOCK cells, at a cost that doesn't grow with
 * the window (van Herk's scheme). An item makes BLOCK results. Each is a suffix of the block where
 * its window starts, the middle that all those windows share, and a prefix of what follows. Nothing
 * is ever subtracted, so a NaN or a spike stays in its own windows.
 *
 * A long middle is made of totals: of BLOCK cells, and of BLOCK such totals.
 *
 * `window` is the first result's first position, the length, and the rows of fine and of coarse
 * totals, which are 0 where there are none. */
#include "lines.h"

#define BLOCK 16

#define BLOCK_LINES_PARAMETERS() __global carried *restrict totals, int4 window, real weight
#define BLOCK_LINES_ARGUMENTS() totals, window, weight

/* The fold of `count` cells. */
INLINE value
lines_fold (const Lines *lines, int line, int position, int count, real weight)
{
  value total = IDENTITY;

  ROLLED
  for (; count > 0; count -= 8, position += 8)
    {
      value values[8];

      lines_read (lines, line, position, values);
      UNROLL
      for (int i = 0; i < 8; i++)
        if (i < count)
          total = weigh (total, values[i], weight);
    }
  return total;
}

INLINE void
block_totals (Lines *lines, __global carried *totals, int4 window, real weight)
{
  int line = get_global_id (0);
  int block = get_global_id (1);

  if (line < lines_count (lines) && block < window.z)
    totals[(uint)block * lines_count (lines) + line]
        = carry (lines_fold (lines, line, window.x + block * BLOCK, BLOCK, weight));
}

__kernel void
coarse_totals (__global carried *totals, int count, int4 window)
{
  int line = get_global_id (0);
  int block = get_global_id (1);
  value total = IDENTITY;

  if (line >= count || block >= window.w)
    return;
  UNROLL
  for (int i = 0; i < BLOCK; i++)
    total = fold (total, uncarry (totals[(uint)(block * BLOCK + i) * count + line]));
  totals[(uint)(window.z + block) * count + line] = carry (total);
}

/* The fold of the blocks from `block` up to, but not including, `end`. */
INLINE value
totals_fold (__global const carried *totals, int count, int4 window, int block, int end)
{
  value total = IDENTITY;

  while (block < end)
    {
      bool coarse = window.w > 0 && block % BLOCK == 0 && block + BLOCK <= end;

      total = fold (total,
                    uncarry (totals[(uint)(coarse ? window.z + block / BLOCK : block) * count]));
      block += coarse ? BLOCK : 1;
    }
  return total;
}

INLINE void
block_lines (Lines *lines, __global carried *totals, int4 window, real weight)
{
  int line = lines_own (lines);
  int position = get_global_id (1) * BLOCK;
  int block = min (position, lines_length (lines) - 1) / BLOCK;
  int start = window.x + block * BLOCK;
  int whole = window.z > 0 ? (window.y - 1) / BLOCK : 1; /* Blocks before the loose cells. */
  value results[BLOCK];

  value running = fold (
      totals_fold (totals + line, lines_count (lines), window, block + 1, block + whole),
      lines_fold (lines, line, start + whole * BLOCK, window.y - 1 - whole * BLOCK, weight));

  lines_read (lines, line, start, results);
  lines_read (lines, line, start + 8, results + 8);
  UNROLL
  for (int i = BLOCK - 1; i >= 0; i--)
    results[i] = running = weigh (running, results[i], weight);
  running = IDENTITY;
  UNROLL
  for (int done = 0; done < BLOCK; done += 8)
    {
      value values[8];

      lines_read (lines, line, start + window.y - 1 + done, values);
      UNROLL
      for (int i = 0; i < 8; i++)
        {
          running = weigh (running, values[i], weight);
          values[i] = fold (results[done + i], running);
        }
      lines_write (lines, position + done, values);
    }
}

LINES_KERNELS (block_totals, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
LINES_KERNELS (block_lines, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
