#include "run/split.h"

enum
{
  LEAST_SIDE = 8
};

/* The share of a piece's window, along one axis, that is the piece itself. */
static double
side_share (int side, int window, int bounds)
{
  return side / MIN ((double)side + window - 1, bounds);
}

/* Near the middle, on a tile's edge if there is room. */
static int
side_cut (int start, int side, int tile_start, int tile_side)
{
  int half = side / 2;
  int past_edge = (int)((((gint64)start + half - tile_start) % tile_side + tile_side) % tile_side);

  return half >= tile_side ? half - past_edge : half;
}

gboolean
ggpu_split (GArray *pieces, const GeglRectangle *piece, const GgpuHalo *halo,
            const GeglRectangle *bounds, const GeglRectangle *tile, double least_share)
{
  int window_x = ggpu_halo_width (halo);
  int window_y = ggpu_halo_height (halo);
  gboolean cut_x = piece->width >= 2 * LEAST_SIDE
                   && (piece->height < 2 * LEAST_SIDE
                       || (double)piece->width / (window_x + tile->width)
                              > (double)piece->height / (window_y + tile->height));
  int width = cut_x ? side_cut (piece->x, piece->width, tile->x, tile->width) : piece->width;
  int height = cut_x ? piece->height : side_cut (piece->y, piece->height, tile->y, tile->height);

  if (MAX (piece->width, piece->height) < 2 * LEAST_SIDE
      || side_share (width, window_x, bounds->width) * side_share (height, window_y, bounds->height)
             < least_share)
    return FALSE;
  ggpu_rect_push_parts (pieces, piece, cut_x, cut_x ? width : height);
  return TRUE;
}
