#include "gegl/results.h"

#include "plan/region.h"

enum
{
  MOST_RECTS = 256 /* More are replaced by the box around them. */
};

void
ggpu_results_clear (GgpuResults *results)
{
  g_clear_object (&results->buffer);
  g_clear_pointer (&results->missing, g_array_unref);
  results->n_changes++;
}

static void
missing_subtract (GgpuResults *results, const GeglRectangle *rect)
{
  g_autoptr (GArray) before = results->missing;

  results->missing = g_array_new (FALSE, FALSE, sizeof (GeglRectangle));
  for (guint i = 0; i < before->len; i++)
    {
      GeglRectangle parts[4];
      int n_parts
          = gegl_rectangle_subtract (parts, &g_array_index (before, GeglRectangle, i), rect);

      g_array_append_vals (results->missing, parts, n_parts);
    }
  if (results->missing->len > MOST_RECTS)
    {
      GeglRectangle box = *gegl_buffer_get_extent (results->buffer);

      ggpu_results_find_missing (results, &box);
      g_array_append_val (g_array_set_size (results->missing, 0), box);
    }
}

void
ggpu_results_forget (GgpuResults *results, const GeglRectangle *rect)
{
  GeglRectangle inside;

  results->n_changes++;
  if (!results->buffer
      || !gegl_rectangle_intersect (&inside, rect, gegl_buffer_get_extent (results->buffer)))
    return;
  missing_subtract (results, &inside);
  g_array_append_val (results->missing, inside);
}

void
ggpu_results_add (GgpuResults *results, GeglBuffer *buffer, const GeglRectangle *rect)
{
  if (!results->buffer)
    {
      results->buffer = g_object_ref (buffer);
      results->missing = g_array_new (FALSE, FALSE, sizeof (GeglRectangle));
      g_array_append_vals (results->missing, gegl_buffer_get_extent (buffer), 1);
    }
  if (buffer == results->buffer)
    missing_subtract (results, rect);
}

double
ggpu_results_find_missing (const GgpuResults *results, GeglRectangle *rect)
{
  GeglRectangle box = { 0 };
  double pixels = 0;

  if (!results->buffer)
    return ggpu_rect_area (rect);
  for (guint i = 0; i < results->missing->len; i++)
    {
      GeglRectangle part;

      if (gegl_rectangle_intersect (&part, rect,
                                    &g_array_index (results->missing, GeglRectangle, i)))
        {
          gegl_rectangle_bounding_box (&box, &box, &part);
          pixels += ggpu_rect_area (&part);
        }
    }
  *rect = box;
  return pixels;
}
