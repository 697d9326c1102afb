#include "tiles/tiles.h"

/* The last line at or before `position`. */
static int
line_before (int position, int origin, int step)
{
  int rest = (int)(((gint64)position - origin) % step);

  return position - (rest < 0 ? rest + step : rest);
}

GgpuGrid
ggpu_grid_new (const GeglRectangle *area, const GeglRectangle *cell)
{
  GgpuGrid grid = { .area = *area, .first = *cell };

  if (gegl_rectangle_is_empty (area))
    return grid;
  grid.first.x = line_before (area->x, cell->x, cell->width);
  grid.first.y = line_before (area->y, cell->y, cell->height);
  grid.columns = (area->x - grid.first.x + area->width - 1) / cell->width + 1;
  grid.n_cells = grid.columns * ((area->y - grid.first.y + area->height - 1) / cell->height + 1);
  return grid;
}

GeglRectangle
ggpu_grid_whole_cell (const GgpuGrid *grid, int index)
{
  GeglRectangle cell = grid->first;

  cell.x += index % grid->columns * cell.width;
  cell.y += index / grid->columns * cell.height;
  return cell;
}

GeglRectangle
ggpu_grid_cell (const GgpuGrid *grid, int index)
{
  GeglRectangle cell = ggpu_grid_whole_cell (grid, index);

  gegl_rectangle_intersect (&cell, &cell, &grid->area);
  return cell;
}
