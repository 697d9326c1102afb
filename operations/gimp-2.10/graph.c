#include "gimp-2.10/graph.h"

#include <libgimp/gimp.h>

/* A drawable's tiles come through the pipe that also carries progress, so threads get a copy. */
static GeglBuffer *
drawable_copy (gint32 drawable, const GeglRectangle *rect, int shift_x, int shift_y)
{
  GeglBuffer *pixels = gimp_drawable_get_buffer (drawable);
  GeglRectangle moved = { rect->x + shift_x, rect->y + shift_y, rect->width, rect->height };
  GeglBuffer *copy = gegl_buffer_new (&moved, gegl_buffer_get_format (pixels));

  gegl_buffer_copy (pixels, rect, GEGL_ABYSS_NONE, copy, &moved);
  g_object_unref (pixels);
  return copy;
}

GgpuGraph *
ggpu_graph_new (const char *operation, gint32 drawable)
{
  GgpuGraph *graph = g_new0 (GgpuGraph, 1);
  GeglRectangle selected;

  if (gimp_drawable_mask_intersect (drawable, &selected.x, &selected.y, &selected.width,
                                    &selected.height))
    graph->bounds = selected;
  graph->drawable = drawable;
  graph->aux_drawable = -1;
  graph->original = drawable_copy (drawable, &graph->bounds, 0, 0);
  graph->root = gegl_node_new ();
  graph->filter = gegl_node_new_child (graph->root, "operation", operation, NULL);
  gegl_node_link (gegl_node_new_child (graph->root, "operation", "gegl:buffer-source", "buffer",
                                       graph->original, NULL),
                  graph->filter);

  if (gegl_node_has_pad (graph->filter, "aux"))
    {
      graph->aux = gegl_node_new_child (graph->root, "operation", "gegl:buffer-source", NULL);
      gegl_node_connect_to (graph->aux, "output", graph->filter, "aux");
    }
  return graph;
}

void
ggpu_graph_free (GgpuGraph *graph)
{
  g_object_unref (graph->root);
  g_object_unref (graph->original);
  g_free (graph);
}

void
ggpu_graph_set_aux (GgpuGraph *graph, gint32 drawable)
{
  int x, y, aux_x, aux_y;

  if (!graph->aux || !gimp_item_is_valid (drawable) || !gimp_item_is_drawable (drawable))
    return;

  GeglRectangle all = { 0, 0, gimp_drawable_width (drawable), gimp_drawable_height (drawable) };
  gimp_drawable_offsets (graph->drawable, &x, &y);
  gimp_drawable_offsets (drawable, &aux_x, &aux_y);

  GeglBuffer *pixels = drawable_copy (drawable, &all, aux_x - x, aux_y - y);
  gegl_node_set (graph->aux, "buffer", pixels, NULL);
  g_object_unref (pixels);
  graph->aux_drawable = drawable;

  /* This prepares the filter, whose error would otherwise still ask for a second input. */
  gegl_node_get_bounding_box (graph->filter);
}

static gboolean
settings_check (GgpuGraph *graph, GError **error)
{
  g_autofree char *message = NULL;

  gegl_node_get (graph->filter, "error", &message, NULL);
  if (*message)
    g_set_error_literal (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message);
  return !*message;
}

static void
progress_update (GeglNode *node, double fraction)
{
  gimp_progress_update (fraction);
}

/* What the drawable is to hold. As with GIMP's own filters, only a whole layer that may move grows
 * with the result. */
static GeglRectangle
graph_output_bounds (const GgpuGraph *graph)
{
  const gint32 drawable = graph->drawable;

  if (!gimp_item_is_layer (drawable) || gimp_item_get_lock_position (drawable)
      || gimp_layer_get_lock_alpha (drawable)
      || !gimp_selection_is_empty (gimp_item_get_image (drawable)))
    return graph->bounds;
  return gegl_node_get_bounding_box (graph->filter);
}

static void
shadow_merge (gint32 drawable, GeglBuffer *result, const GeglRectangle *place)
{
  GeglBuffer *shadow = gimp_drawable_get_shadow_buffer (drawable);

  gegl_buffer_copy (result, NULL, GEGL_ABYSS_NONE, shadow, place);
  g_object_unref (shadow);
  gimp_drawable_merge_shadow (drawable, TRUE);
  gimp_drawable_update (drawable, place->x, place->y, place->width, place->height);
}

static void
layer_grow_to (gint32 layer, GeglBuffer *result)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (result);
  const gint32 image = gimp_item_get_image (layer);

  gimp_image_undo_group_start (image);
  gimp_layer_add_alpha (layer);
  gimp_layer_resize (layer, extent->width, extent->height, -extent->x, -extent->y);
  shadow_merge (layer, result, GEGL_RECTANGLE (0, 0, extent->width, extent->height));
  gimp_image_undo_group_end (image);
}

gboolean
ggpu_graph_apply (GgpuGraph *graph, GError **error)
{
  if (!settings_check (graph, error))
    return FALSE;
  if (gegl_rectangle_is_empty (&graph->bounds))
    return TRUE;

  const GeglRectangle bounds = graph_output_bounds (graph);

  gimp_progress_init (gegl_operation_get_key (gegl_node_get_operation (graph->filter), "title"));
  g_signal_connect (graph->filter, "progress", G_CALLBACK (progress_update), NULL);

  const gboolean grows = !gegl_rectangle_equal (&bounds, &graph->bounds);
  const Babl *format = gegl_buffer_get_format (graph->original);
  GeglBuffer *result = gegl_buffer_new (&bounds, grows && !babl_format_has_alpha (format)
                                                     ? babl_format_with_space ("RGBA float", format)
                                                     : format);

  gegl_node_blit_buffer (graph->filter, result, &bounds, 0, GEGL_ABYSS_NONE);
  gimp_progress_update (1);

  /* Some errors show only when the filter runs. */
  const gboolean is_made = settings_check (graph, error);

  if (is_made && grows)
    layer_grow_to (graph->drawable, result);
  else if (is_made)
    shadow_merge (graph->drawable, result, &bounds);
  g_object_unref (result);
  return is_made;
}
