/* The median of a 3x3 square, on whole pixels in registers.
 *
 * An item walks down two columns. It sorts the three keys that a row gives each window, once for
 * the three windows that hold them. */

#define NINE_RUN 2
#define NINE_SPAN (NINE_RUN + 2)

typedef struct
{
  value low;
  value middle;
  value high;
} Triple;

INLINE void
values_order (value *low, value *high)
{
  value least = min (*low, *high);

  *high = max (*low, *high);
  *low = least;
}

INLINE Triple
triple_sort (value a, value b, value c)
{
  values_order (&a, &b);
  values_order (&b, &c);
  values_order (&a, &b);
  return (Triple){ a, b, c };
}

/* Every two skipped keys lower the median by one place. */
INLINE value
nine_median_with_skips (Triple a, Triple b, Triple c)
{
  Triple lows = triple_sort (a.low, b.low, c.low);
  Triple middles = triple_sort (a.middle, b.middle, c.middle);
  Triple highs = triple_sort (a.high, b.high, c.high);
  Triple centre = triple_sort (lows.high, middles.middle, highs.low);

  values_order (&lows.middle, &middles.low);
  values_order (&middles.low, &centre.low);
  values_order (&middles.high, &highs.middle);

  value second = lows.middle;
  value sixth = min (middles.high, centre.high);
  value median = highs.middle >= KEY_NAN ? centre.low : centre.middle;

  median = sixth >= KEY_NAN ? middles.low : median;
  median = centre.low >= KEY_NAN ? second : median;
  return second >= KEY_NAN ? lows.low : median;
}

#define LANE_MAX(lane, channel, keys, most) most = max (most, (keys)lane)

INLINE value
nine_median (Triple a, Triple b, Triple c)
{
  WORD most = 0;

  EACH (CHANNELS, LANE_MAX, max (max (a.high, b.high), c.high), most);
  if (key_is_skipped (most))
    return nine_median_with_skips (a, b, c);
  return triple_sort (max (max (a.low, b.low), c.low),
                      triple_sort (a.middle, b.middle, c.middle).middle,
                      min (min (a.high, b.high), c.high))
      .middle;
}

INLINE void
nine_read (const Step *step, const int *columns, int y, src_pixel *pixels)
{
  int row = src_row (step, y + step->offset.y);

  UNROLL
  for (int i = 0; i < NINE_SPAN; i++)
    pixels[i] = read_mapped (step, columns[i], row);
}

__kernel void
nine (STEP_PARAMETERS, int rows)
{
  const Step step = PERCENTILE_STEP;
  int x = get_global_id (0) * NINE_RUN;
  int top = get_global_id (1) * rows;
  int end = min (top + rows, GET_IMAGE_HEIGHT (step.dst));
  int columns[NINE_SPAN];
  src_pixel pixels[NINE_SPAN];
  Triple above[NINE_RUN] = { 0 };
  Triple level[NINE_RUN] = { 0 };

  if (!dst_holds (&step, x, top))
    return;
  UNROLL
  for (int i = 0; i < NINE_SPAN; i++)
    columns[i] = src_column (&step, x + step.offset.x + i - 1);

  /* Turn y finishes row y, if there is one, while the next row's loads are in flight. */
  nine_read (&step, columns, top - 1, pixels);
  ROLLED
  for (int y = top - 2; y < end; y++)
    {
      value keys[NINE_SPAN];
      dst_pixel results[NINE_RUN];

      UNROLL
      for (int i = 0; i < NINE_SPAN; i++)
        keys[i] = decode (&step, pixels[i]);
      nine_read (&step, columns, min (y + 2, end), pixels);
      UNROLL
      for (int i = 0; i < NINE_RUN; i++)
        {
          Triple below = triple_sort (keys[1], keys[2], keys[3 * i]);

          if (y >= top)
            results[i] = encode (&step, x + i, y, nine_median (above[i], level[i], below));
          above[i] = level[i];
          level[i] = below;
        }
      if (y >= top)
        WRITE_RUN (dst, step.dst, x, y, results, NINE_RUN);
    }
}
