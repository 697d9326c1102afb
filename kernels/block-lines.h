/* Line passes for a sum or a minimum over a long window, at a cost that doesn't grow with it (van
 * Herk's scheme). A line is cut into segments of GGPU_LINE_SEGMENT values, and an item makes one
 * segment of results. Each is a suffix of the segment where its window starts, the middle that all
 * those windows share, and a prefix of what follows. Nothing is ever subtracted, so a NaN or a
 * spike stays in its own windows.
 *
 * A long middle is made of totals: a fine one covers a segment, and a coarse one GGPU_LINE_SEGMENT
 * fine ones.
 *
 * `window` holds where the first result's window starts, its length, and the numbers of fine and of
 * coarse totals in a line, which may be 0. */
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
fine_totals (Lines *lines, __global carried *totals, int4 window, real weight)
{
  int line = get_global_id (0);
  int segment = get_global_id (1);

  if (line < lines_count (lines) && segment < window.z)
    totals[(uint)segment * lines_count (lines) + line] = carry (lines_combine (
        lines, line, window.x + segment * GGPU_LINE_SEGMENT, GGPU_LINE_SEGMENT, weight));
}

__kernel void
coarse_totals (__global carried *totals, int count, int4 window)
{
  int line = get_global_id (0);
  int segment = get_global_id (1);
  value total = IDENTITY;

  if (line >= count || segment >= window.w)
    return;
  UNROLL
  for (int i = 0; i < GGPU_LINE_SEGMENT; i++)
    total
        = combine (total, uncarry (totals[(uint)(segment * GGPU_LINE_SEGMENT + i) * count + line]));
  totals[(uint)(window.z + segment) * count + line] = carry (total);
}

/* The sum or minimum of the segments from `segment` up to, but not including, `end`. */
INLINE value
totals_combine (__global const carried *totals, int count, int4 window, int segment, int end)
{
  value total = IDENTITY;

  while (segment < end)
    {
      bool coarse
          = window.w > 0 && segment % GGPU_LINE_SEGMENT == 0 && segment + GGPU_LINE_SEGMENT <= end;

      total = combine (
          total,
          uncarry (
              totals[(uint)(coarse ? window.z + segment / GGPU_LINE_SEGMENT : segment) * count]));
      segment += coarse ? GGPU_LINE_SEGMENT : 1;
    }
  return total;
}

INLINE void
block_lines (Lines *lines, __global carried *totals, int4 window, real weight)
{
  int line = lines_own (lines);
  int position = get_global_id (1) * GGPU_LINE_SEGMENT;
  int segment = min (position, lines_length (lines) - 1) / GGPU_LINE_SEGMENT;
  int start = window.x + segment * GGPU_LINE_SEGMENT;
  int whole = window.z > 0 ? (window.y - 1) / GGPU_LINE_SEGMENT : 1; /* Whole segments. */
  value results[GGPU_LINE_SEGMENT];

  value running = combine (
      totals_combine (totals + line, lines_count (lines), window, segment + 1, segment + whole),
      lines_combine (lines, line, start + whole * GGPU_LINE_SEGMENT,
                     window.y - 1 - whole * GGPU_LINE_SEGMENT, weight));

  lines_read (lines, line, start, results);
  lines_read (lines, line, start + 8, results + 8);
  UNROLL
  for (int i = GGPU_LINE_SEGMENT - 1; i >= 0; i--)
    results[i] = running = weigh (running, results[i], weight);
  running = IDENTITY;
  UNROLL
  for (int done = 0; done < GGPU_LINE_SEGMENT; done += 8)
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

LINES_KERNELS (fine_totals, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
LINES_KERNELS (block_lines, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
