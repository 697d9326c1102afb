/* Line passes for a sum or a minimum over a long window, at a cost that doesn't grow with it (van
 * Herk's scheme). A line is cut into segments of GGPU_LINE_SEGMENT values, and an item makes one
 * segment of results. Each is a suffix of the segment where its window starts, the middle that all
 * those windows share, and a prefix of what follows. Nothing is ever subtracted, so a NaN or a
 * spike stays in its own windows.
 *
 * A long middle is made of totals: a fine one covers a segment, and a coarse one GGPU_LINE_SEGMENT
 * fine ones. With MAKES_TOTALS the program has the kernels that make those.
 *
 * Equal values round alike each time that they join a large sum. With IN_PARTS, small parts are
 * added up first.
 *
 * `window` holds where the first result's window starts, its length, and the numbers of fine and of
 * coarse totals in a line, which may be 0. */
#include "lines.h"
#include "sizes.h"

#define STRIP_GROUPS 4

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
      value part = IN_PARTS ? IDENTITY : total;

      lines_read (lines, line, position, values);
      UNROLL
      for (int i = 0; i < 8; i++)
        if (i < count)
          part = weigh (part, values[i], weight);
      total = IN_PARTS ? combine (total, part) : part;
    }
  return total;
}

#ifdef MAKES_TOTALS
INLINE void
fine_totals (Lines *lines, __global carried *totals, int4 window, real weight)
{
  int line = get_global_id (0);
  int segment = get_global_id (1);

  if (line < lines_count (lines) && segment < window.z)
    totals[(uint)segment * lines_count (lines) + line] = carry (lines_combine (
        lines, line, window.x + segment * GGPU_LINE_SEGMENT, GGPU_LINE_SEGMENT, weight));
}

LINES_KERNELS (fine_totals, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)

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
#else
/* Combines some rows of the totals. */
INLINE value
totals_combine (__global const carried *totals, int count, int first, int end)
{
  value total = IDENTITY;

  for (; IN_PARTS && first + 4 <= end; first += 4)
    {
      __global const carried *four = totals + (uint)first * count;

      total = combine (total,
                       combine (combine (uncarry (four[0]), uncarry (four[count])),
                                combine (uncarry (four[2 * count]), uncarry (four[3 * count]))));
    }
  for (int row = first; row < end; row++)
    total = combine (total, uncarry (totals[(uint)row * count]));
  return total;
}

/* Combines the segments from `segment` up to, but not including, `end`. */
INLINE value
segments_combine (__global const carried *totals, int count, int4 window, int segment, int end)
{
  int first_coarse = (segment + GGPU_LINE_SEGMENT - 1) / GGPU_LINE_SEGMENT;
  int end_coarse = end / GGPU_LINE_SEGMENT;
  bool has_coarse = window.w > 0 && first_coarse < end_coarse;
  value total = totals_combine (totals, count, segment,
                                has_coarse ? first_coarse * GGPU_LINE_SEGMENT : end);

  if (!has_coarse)
    return total;
  total = combine (total,
                   totals_combine (totals, count, window.z + first_coarse, window.z + end_coarse));
  return combine (total, totals_combine (totals, count, end_coarse * GGPU_LINE_SEGMENT, end));
}

/* Groups start in the order of their numbers, across all lines first. Each value is read twice, a
 * window apart, so this deals them out in narrow strips of lines: the second read then finds it in
 * the cache. */
INLINE int2
item_in_strips (const Lines *lines)
{
  int2 size = (int2)(get_local_size (0), get_local_size (1));
  int across = get_num_groups (0);
  int along = (lines_length (lines) - 1) / (GGPU_LINE_SEGMENT * size.y) + 1;
  int group = lines->item.y / size.y * across + lines->item.x / size.x;
  int first = group / (STRIP_GROUPS * along) * STRIP_GROUPS;
  int width = min (across - first, STRIP_GROUPS);
  int rest = group - first * along;

  return (int2)(first + rest % width, rest / width) * size
         + (int2)(get_local_id (0), get_local_id (1));
}

INLINE void
block_lines (Lines *lines, __global carried *totals, int4 window, real weight)
{
  /* On a picture's own pixels, the test costs short windows as much as strips save long ones. */
  if (ON_FLOATS && window.y >= GGPU_LEAST_STRIPPED_WINDOW)
    lines->item = item_in_strips (lines);

  int line = lines_own (lines);
  int position = lines->item.y * GGPU_LINE_SEGMENT;
  int segment = min (position, lines_length (lines) - 1) / GGPU_LINE_SEGMENT;
  int start = window.x + segment * GGPU_LINE_SEGMENT;
  int whole = window.z > 0 ? (window.y - 1) / GGPU_LINE_SEGMENT : 1; /* Whole segments. */
  value results[GGPU_LINE_SEGMENT];

  value middle = combine (
      segments_combine (totals + line, lines_count (lines), window, segment + 1, segment + whole),
      lines_combine (lines, line, start + whole * GGPU_LINE_SEGMENT,
                     window.y - 1 - whole * GGPU_LINE_SEGMENT, weight));
  value running = IN_PARTS ? IDENTITY : middle;

#ifdef VENDOR_INTEL
  /* The same in the order that needs the fewest registers. */
  UNROLL
  for (int done = 8; done >= 0; done -= 8)
    {
      lines_read (lines, line, start + done, results);
      UNROLL
      for (int i = 7; i >= 0; i--)
        {
          running = weigh (running, results[i], weight);
          results[i] = IN_PARTS ? combine (middle, running) : running;
        }
      if (done > 0)
        eight_park (lines, results);
    }
  running = IDENTITY;
  UNROLL
  for (int done = 0; done < GGPU_LINE_SEGMENT; done += 8)
    {
      value values[FEW];

      UNROLL
      for (int i = done; i < done + 8; i++)
        {
          if (i % FEW == 0)
            lines_read_few (lines, line, start + window.y - 1 + i, values);
          running = weigh (running, values[i % FEW], weight);
          results[i] = combine (results[i], running);
        }
      if (done == 0)
        eight_fetch (lines, results + 8);
      lines_write (lines, position + done, results + done);
    }
#else
  lines_read (lines, line, start, results);
  lines_read (lines, line, start + 8, results + 8);
  UNROLL
  for (int i = GGPU_LINE_SEGMENT - 1; i >= 0; i--)
    {
      running = weigh (running, results[i], weight);
      results[i] = IN_PARTS ? combine (middle, running) : running;
    }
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
#endif
}

LINES_KERNELS (block_lines, BLOCK_LINES_PARAMETERS, BLOCK_LINES_ARGUMENTS)
#endif
