/* What the two-pass separable filters share. Each pass works down columns, which are its lines, so
 * that neighbouring items read neighbouring memory. It writes its results transposed: the first
 * pass from `src` into `transposed`, and the second from there into `dst`.
 *
 * `transposed` has a row for each column of `src`, and a column for each row of `dst`. */
#include "slide.h"

typedef struct
{
  Step step;
  __global carried *transposed;
  int pitch; /* In values. */
  bool is_second;
  real outside_weight;   /* What the first pass would make of a column of ones. */
  __local carried *room; /* For eight_exchange(). */
  int2 item;             /* This item's line, and its place along that. */
} Lines;

#define LINES_PARAMETERS                                                                  \
  STEP_PARAMETERS, __global carried *restrict transposed, int pitch, real outside_weight, \
      __local carried *room

#define LINES_KERNEL(kernel_name, name, is_second, PARAMETERS, ARGUMENTS) \
  __kernel void kernel_name (LINES_PARAMETERS, PARAMETERS ())             \
  {                                                                       \
    Lines lines = { STEP_FROM_PARAMETERS,                                 \
                    transposed,                                           \
                    pitch,                                                \
                    is_second,                                            \
                    outside_weight,                                       \
                    room,                                                 \
                    (int2)(get_global_id (0), get_global_id (1)) };       \
    name (&lines, ARGUMENTS ());                                          \
  }

/* NAME_first and NAME_second, which call NAME (&lines, ARGUMENTS ()). */
#define LINES_KERNELS(name, PARAMETERS, ARGUMENTS)                \
  LINES_KERNEL (name##_first, name, false, PARAMETERS, ARGUMENTS) \
  LINES_KERNEL (name##_second, name, true, PARAMETERS, ARGUMENTS)

INLINE int
lines_count (const Lines *lines)
{
  return lines->is_second ? GET_IMAGE_HEIGHT (lines->step.dst) : GET_IMAGE_WIDTH (lines->step.src);
}

/* How many results each line has. */
INLINE int
lines_length (const Lines *lines)
{
  return lines->is_second ? GET_IMAGE_WIDTH (lines->step.dst) : GET_IMAGE_HEIGHT (lines->step.dst);
}

/* The line that this item reads. Items beyond the last line repeat it, so that they reach the
 * barriers too. */
INLINE int
lines_own (const Lines *lines)
{
  return min (lines->item.x, lines_count (lines) - 1);
}

#ifdef VENDOR_INTEL
/* Intel's registers hold only so many pixels on their way, beside a kernel's own values. */
#define FEW 2

INLINE void
lines_read_few (const Lines *lines, int line, int position, value *values)
{
  const Step *step = &lines->step;
  src_pixel pixels[FEW];
  int rows[FEW];

  UNROLL
  for (int i = 0; i < FEW; i++)
    rows[i] = lines->is_second ? src_column (step, position + i) : src_row (step, position + i);
  UNROLL
  for (int i = 0; i < FEW; i++)
    if (!lines->is_second)
      pixels[i] = read_mapped (step, line, rows[i]);
    else if (rows[i] >= 0)
      values[i] = uncarry (lines->transposed[(uint)rows[i] * lines->pitch + line]);
    else
      values[i] = weigh (IDENTITY, decode (step, step->outside), lines->outside_weight);
  UNROLL
  for (int i = 0; i < FEW; i++)
    if (!lines->is_second)
      values[i] = decode (step, pixels[i]);
}

INLINE void
lines_read (const Lines *lines, int line, int position, value *values)
{
  UNROLL
  for (int i = 0; i < 8; i += FEW)
    lines_read_few (lines, line, position + i, values + i);
}

/* For the same reason, eight values may wait in the item's part of `room`, until lines_write(). */
INLINE __local carried *
parked (const Lines *lines, int i)
{
  return lines->room + (i * get_local_size (1) + get_local_id (1)) * get_local_size (0)
         + get_local_id (0);
}

INLINE void
eight_park (const Lines *lines, const value *values)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    *parked (lines, i) = carry (values[i]);
}

INLINE void
eight_fetch (const Lines *lines, value *values)
{
  UNROLL
  for (int i = 0; i < 8; i++)
    values[i] = uncarry (*(volatile __local carried *)parked (lines, i));
}
#else
/* Eight values of a line, from `position` on, through the border. */
INLINE void
lines_read (const Lines *lines, int line, int position, value *values)
{
  const Step *step = &lines->step;
  src_pixel pixels[8];
  carried transposed[8];

  if (!lines->is_second)
    read_eight (step, line, position, pixels);
  else if (position >= 0 && position + 8 <= GET_IMAGE_WIDTH (step->src))
    {
      __global const carried *address = lines->transposed + ((uint)position * lines->pitch + line);

      UNROLL
      for (int i = 0; i < 8; i++, address += (uint)lines->pitch)
        transposed[i] = *address;
    }
  else
    {
      carried outside
          = carry (weigh (IDENTITY, decode (step, step->outside), lines->outside_weight));
      const int8 mapped = border_map_eight (step->border, position, GET_IMAGE_WIDTH (step->src));
      const int rows[] = { EIGHT (mapped) };

      UNROLL
      for (int i = 0; i < 8; i++)
        transposed[i]
            = rows[i] < 0 ? outside : lines->transposed[(uint)rows[i] * lines->pitch + line];
    }
  UNROLL
  for (int i = 0; i < 8; i++)
    values[i] = lines->is_second ? uncarry (transposed[i]) : decode (step, pixels[i]);
}
#endif

INLINE void
transposed_write_run (__global carried *start, const value *results)
{
  union
  {
    carried values[8];
    uint2 pair;
    uint4 quads[(sizeof (carried) + 1) / 2];
  } run;

  UNROLL
  for (int i = 0; i < 8; i++)
    run.values[i] = carry (results[i]);
  if (sizeof (carried) == 1)
    *(__global uint2 *)start = run.pair;
  else
    RUN_MOVE_AS (MOVE_OUT, uint4, run.quads, start, 8 * sizeof (carried));
}

/* Eight results of this item's line, from a multiple of eight. All items must call this. */
INLINE void
lines_write (const Lines *lines, int position, value *results)
{
  int line = lines->item.x;
  bool is_inside = position < lines_length (lines);

  if (lines->is_second)
    write_across (&lines->step, position, line, lines_length (lines), results, lines->room);
  else if (IS_WIDE (sizeof (carried)))
    {
      eight_exchange (results, lines->room);
      position += line & 7;
      line &= ~7;
      UNROLL
      for (int i = 0; i < 8; i++)
        if (is_inside && line + i < lines_count (lines))
          lines->transposed[(uint)(line + i) * lines->pitch + position] = carry (results[i]);
    }
  else if (is_inside && line < lines_count (lines))
    transposed_write_run (lines->transposed + ((uint)line * lines->pitch + position), results);
}

/* Slides down a line over at most `length` weights. */
INLINE void
lines_slide (const Lines *lines, Slide *slide, int line, int position,
             __global const real8 *weights, int length)
{
  lines_read (lines, line, position, slide->ring);
  eight_clear (slide->sums);
  slide_weigh (slide, 0, weights[0].s7);
  ROLLED
  for (int done = 1; done < length; done += 8)
    {
      real8 eight = *++weights;
      value next[8];

#ifdef VENDOR_INTEL
      UNROLL
      for (int turn = 0; turn < 8; turn++)
        {
          if (turn % FEW == 0)
            lines_read_few (lines, line, position + done + 7 + turn, next + turn);
          slide_step (slide, turn, next[turn], eight);
        }
#else
      lines_read (lines, line, position + done + 7, next);
      UNROLL
      for (int turn = 0; turn < 8; turn++)
        slide_step (slide, turn, next[turn], eight);
#endif
    }
}
