/* Line passes for a sum or a minimum over more than GGPU_LINE_BLOCK cells, at a cost that doesn't
 * grow with the window (van Herk's scheme). An item makes GGPU_LINE_BLOCK results. Each is a suffix
 * of the block where its window starts, the middle that all those windows share, and a prefix of
 * what follows. Nothing is ever subtracted, so a NaN or a spike stays in its own windows.
 *
 * A long middle is made of totals: of GGPU_LINE_BLOCK cells, and of GGPU_LINE_BLOCK such totals.
 *
 * `window` is the first result's first position, the length, and the rows of fine and of coarse
 * totals, which are 0 where there are none. */
#include "lines.h"
#include "sizes.h"

#define BLOCK_LINES_PARAMETERS() __global carried *restrict totals, int4 window, real weight
#define BLOCK_LINES_ARGUMENTS() totals, window, weight

/* The sum or minimum of `count` values. */
INLINE value
lines_combine (const Lines *lines, int line, int position, int count, real weight)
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
    totals[(uint)block * lines_count (lines) + line] = carry (
        lines_combine (lines, line, window.x + block * GGPU_LINE_BLOCK, GGPU_LINE_BLOCK, weight));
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
  for (int i = 0; i < GGPU_LINE_BLOCK; i++)
    total = combine (total, uncarry (totals[(uint)(block * GGPU_LINE_BLOCK + i) * count + line]));
  totals[(uint)(window.z + block) * count + line] = carry (total);
}

/* The sum or minimum of the blocks from `block` up to, but not including, `end`. */
INLINE value
totals_combine (__global const carried *totals, int count, int4 window, int block, int end)
{
  value total = IDENTITY;

  while (block < end)
    {
      bool coarse = window.w > 0 && block % GGPU_LINE_BLOCK == 0 && block + GGPU_LINE_BLOCK <= end;

      total = combine (
          total,
          uncarry (totals[(uint)(coarse ? window.z + block / GGPU_LINE_BLOCK : block) * count]));
      block += coarse ? GGPU_LINE_BLOCK : 1;
    }
  return total;
}

INLINE void
block_lines (Lines *lines, __global carried *totals, int4 window, real weight)
{
  int line = lines_own (lines);
  int position = get_global_id (1) * GGPU_LINE_BLOCK;
  int block = min (position, lines_length (lines) - 1) / GGPU_LINE_BLOCK;
  int start = window.x + block * GGPU_LINE_BLOCK;
  int whole
      = window.z > 0 ? (window.y - 1) / GGPU_LINE_BLOCK : 1; /* Blocks before the loose cells. */
  value results[GGPU_LINE_BLOCK];

  value running = combine (
      totals_combine (totals + line, lines_count (lines), window, block + 1, block + whole),
      lines_combine (lines, line, start + whole * GGPU_LINE_BLOCK,
                     window.y - 1 - whole * GGPU_LINE_BLOCK, weight));

  lines_read (lines, line, start, results);
  lines_read (lines, line, start + 8, results + 8);
  UNROLL
  for (int i = GGPU_LINE_BLOCK - 1; i >= 0; i--)
    results[i] = running = weigh (running, results[i], weight);
  running = IDENTITY;
  UNROLL
  for (int done = 0; done < GGPU_LINE_BLOCK; done += 8)
    {
      value values[8];

      lines_read (lines, line, start + window.y - 1 + done, values);
      UNROLL
      for (int i = 0; i < 8; i++)
        {
          running = weigh (running, values[i], weight);
          values[i] = combine (results[done + i], running);
        }
      lines_write (lines, position + done, values);
    }
}

LINES_KERNELS (block_totals, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
LINES_KERNELS (block_lines, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
