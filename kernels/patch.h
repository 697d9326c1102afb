/* 3x3 stencils on pixels of 16 bytes, whose speed only memory limits. An item makes PATCH_ROWS
 * results in a column, with all its reads in flight at once, so that the device works through
 * memory nearly in order. It decodes each pixel five times, and so suits only steps with no curve
 * to convert. */

INLINE void
patch_sum (const Step *step, Stencil *stencil, int2 corner, const bool is_inside, value *results)
{
  int columns[3];

  UNROLL
  for (int i = 0; i < 3; i++)
    columns[i] = is_inside ? 0 : src_column (step, corner.x + i);
  UNROLL
  for (int j = 0; j < PATCH_ROWS + 2; j++)
    {
      int row = is_inside ? corner.y + j : src_row (step, corner.y + j);
      value values[SPAN] = { IDENTITY };

      UNROLL
      for (int i = 0; i < 3; i++)
        values[i]
            = decode (step, is_inside ? LOAD_INSIDE (PIXEL_ADDRESS (src, step->src, corner.x, row)
                                                     + i * IMAGE_src_PIXEL_SIZE)
                                      : read_mapped (step, columns[i], row));
      UNROLL
      for (int term = 0; term < N_SUMS; term++)
        stencil_add (stencil, term, values);
      if (j >= 2)
        results[j - 2] = stencil_result (stencil, 0);
    }
}

INLINE void
patch_run (const Step *step, real16 first)
{
  int2 place = (int2)(get_global_id (0), get_global_id (1) * PATCH_ROWS);
  int2 corner = place + step->offset - 1;
  Stencil stencil = { .weights = { SIXTEEN (first) } };
  value results[PATCH_ROWS];

  if (!dst_holds (step, place.x, place.y))
    return;

  /* Away from the border there are no branches, so all reads can start together. */
  if ((corner.x | corner.y) >= 0 && corner.x + 3 <= GET_IMAGE_WIDTH (step->src)
      && corner.y + PATCH_ROWS + 2 <= GET_IMAGE_HEIGHT (step->src))
    patch_sum (step, &stencil, corner, true, results);
  else
    patch_sum (step, &stencil, corner, false, results);
  UNROLL
  for (int j = 0; j < PATCH_ROWS; j++)
    if (place.y + j < GET_IMAGE_HEIGHT (step->dst))
      write_stored (step, place.x, place.y + j, encode (step, place.x, place.y + j, results[j]));
}
