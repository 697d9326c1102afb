/* The median of a 3x3 square, on whole pixels in registers.
 *
 * An item walks down two columns. It sorts the three keys that a row gives each window, once for
 * the three windows that hold them. The sorted rows are plain arrays: given an array of structures
 * to shift, NVIDIA's compiler drops the second column. */

#define NINE_SPAN (GGPU_NINE_RUN + 2)

INLINE void
values_order (value *low, value *high)
{
  value least = min (*low, *high);

  *high = max (*low, *high);
  *low = least;
}

INLINE void
three_sort (value *sorted, value a, value b, value c)
{
  values_order (&a, &b);
  values_order (&b, &c);
  values_order (&a, &b);
  sorted[0] = a;
  sorted[1] = b;
  sorted[2] = c;
}

INLINE value
three_median (value a, value b, value c)
{
  return max (min (a, b), min (max (a, b), c));
}

/* Of three sorted rows. Every two skipped keys lower the median by one place. */
INLINE value
nine_median_with_skips (const value *a, const value *b, const value *c)
{
  value keys[9];

  UNROLL
  for (int i = 0; i < 3; i++)
    three_sort (keys + 3 * i, a[i], b[i], c[i]);
  values_order (&keys[1], &keys[3]);
  values_order (&keys[5], &keys[7]);
  values_order (&keys[2], &keys[6]);
  values_order (&keys[4], &keys[6]);
  values_order (&keys[2], &keys[4]);
  values_order (&keys[2], &keys[3]);
  values_order (&keys[5], &keys[6]);

  value median = keys[4];

  UNROLL
  for (int place = 3; place >= 0; place--)
    median = keys[2 * place + 1] >= KEY_NAN ? keys[place] : median;
  return median;
}

#define LANE_MAX(lane, channel, keys, most) most = max (most, (keys)lane)

INLINE value
nine_median (const value *a, const value *b, const value *c)
{
  value highest = max (max (a[2], b[2]), c[2]);
  WORD most = 0;

  EACH (CHANNELS, LANE_MAX, highest, most);
  if (key_is_skipped (most))
    return nine_median_with_skips (a, b, c);
  return three_median (max (max (a[0], b[0]), c[0]), three_median (a[1], b[1], c[1]),
                       min (min (a[2], b[2]), c[2]));
}

INLINE void
nine_read (const Step *step, const int *columns, int y, src_pixel *pixels)
{
  int row = src_row (step, y + step->offset.y);

  UNROLL
  for (int i = 0; i < NINE_SPAN; i++)
    pixels[i] = read_mapped (step, columns[i], row);
}

INLINE void
nine_shift (const Step *step, value (*sorted)[9], const src_pixel *pixels)
{
  value second = decode (step, pixels[1]);
  value third = decode (step, pixels[2]);

  UNROLL
  for (int i = 0; i < 6; i++)
    {
      sorted[0][i] = sorted[0][i + 3];
      sorted[1][i] = sorted[1][i + 3];
    }
  three_sort (sorted[0] + 6, second, third, decode (step, pixels[0]));
  three_sort (sorted[1] + 6, second, third, decode (step, pixels[3]));
}

INLINE void
nine_write (const Step *step, int x, int y, value (*sorted)[9])
{
  dst_pixel pixels[GGPU_NINE_RUN];

  UNROLL
  for (int i = 0; i < GGPU_NINE_RUN; i++)
    pixels[i] = encode (step, x + i, y, nine_median (sorted[i], sorted[i] + 3, sorted[i] + 6));
  WRITE_RUN (dst, step->dst, x, y, pixels, GGPU_NINE_RUN);
}

__kernel void
nine (STEP_PARAMETERS, int rows)
{
  DECLARE_STEP (step);
  int x = get_global_id (0) * GGPU_NINE_RUN;
  int top = get_global_id (1) * rows;
  int end = min (top + rows, GET_IMAGE_HEIGHT (step.dst));
  int columns[NINE_SPAN];
  src_pixel pixels[NINE_SPAN];
  value sorted[GGPU_NINE_RUN][9]; /* Three rows, the newest last. */

  if (!dst_holds (&step, x, top))
    return;
  UNROLL
  for (int i = 0; i < NINE_SPAN; i++)
    columns[i] = src_column (&step, x + step.offset.x + i - 1);

  UNROLL
  for (int i = 0; i < 9 * GGPU_NINE_RUN; i++)
    sorted[i / 9][i % 9] = 0;

  /* Turn y finishes row y, if there is one, while the next row's loads are in flight. */
  nine_read (&step, columns, top - 1, pixels);
  ROLLED
  for (int y = top - 2; y < end; y++)
    {
      nine_shift (&step, sorted, pixels);
      nine_read (&step, columns, min (y + 2, end), pixels);
      if (y >= top)
        nine_write (&step, x, y, sorted);
    }
}
