#include "hosts.h"

#include "support/graph.h"
#include "traffic.h"

enum
{
  PREVIEW_FIRST_WIDTH = 184,
  PREVIEW_FIRST_SIDE = 128,
  PREVIEW_LARGEST_SIDE = 1408,
  PIECES_ON_A_SIDE = 4
};

struct BenchGraph
{
  GeglNode *root;
  GeglNode *filter;
  GeglNode *sink;
  GeglBuffer *input;
  GeglBuffer *result;
};

BenchGraph *
bench_graph_new (GeglBuffer *input, const char *chain)
{
  BenchGraph *graph = g_new0 (BenchGraph, 1);

  graph->input = g_object_ref (input);
  graph->root = gegl_node_new ();

  GeglNode *source = ggpu_test_add_buffer (graph->root, input);

  graph->filter = ggpu_test_add_chain (graph->root, source, chain);
  for (GeglNode *node = graph->filter; node != source;
       node = gegl_node_get_producer (node, "input", NULL))
    if (g_str_has_prefix (gegl_node_get_operation (node), "ocl:")
        && gegl_node_has_pad (node, "aux"))
      gegl_node_connect_to (source, "output", node, "aux");
  gegl_node_get_bounding_box (graph->filter);
  return graph;
}

void
bench_graph_free (BenchGraph *graph)
{
  g_object_unref (graph->root);
  g_object_unref (graph->input);
  g_free (graph);
}

static GeglBuffer *
render_to_sink (BenchGraph *graph, gboolean with_processor)
{
  if (!graph->sink)
    {
      graph->sink = gegl_node_new_child (graph->root, "operation", "gegl:buffer-sink", "buffer",
                                         &graph->result, NULL);
      gegl_node_link (graph->filter, graph->sink);
    }
  if (with_processor)
    gegl_node_process (graph->sink);
  else
    gegl_node_blit_buffer (graph->sink, NULL, gegl_buffer_get_extent (graph->input), 0,
                           GEGL_ABYSS_NONE);
  return g_steal_pointer (&graph->result);
}

static void
render_chunk (BenchGraph *graph, GeglBuffer *output, GeglRectangle chunk)
{
  if (gegl_rectangle_intersect (&chunk, &chunk, gegl_buffer_get_extent (output)))
    gegl_node_blit_buffer (graph->filter, output, &chunk, 0, GEGL_ABYSS_NONE);
}

static void
render_preview (BenchGraph *graph, GeglBuffer *output)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (output);
  GeglRectangle chunk = { 0, 0, PREVIEW_FIRST_WIDTH, PREVIEW_FIRST_SIDE };

  for (int side = PREVIEW_FIRST_SIDE; chunk.y < extent->height;)
    {
      render_chunk (graph, output, chunk);
      side = MIN (side + PREVIEW_FIRST_SIDE, PREVIEW_LARGEST_SIDE);
      chunk.x += chunk.width;
      if (chunk.x >= extent->width)
        chunk = (GeglRectangle){ 0, chunk.y + chunk.height, 0, side };
      chunk.width = (chunk.x + side * side / chunk.height) / 128 * 128 - chunk.x;
    }
}

static void
render_pieces (BenchGraph *graph, GeglBuffer *output)
{
  int width = (gegl_buffer_get_width (output) + PIECES_ON_A_SIDE - 1) / PIECES_ON_A_SIDE;
  int height = (gegl_buffer_get_height (output) + PIECES_ON_A_SIDE - 1) / PIECES_ON_A_SIDE;

  for (int y = 0; y < PIECES_ON_A_SIDE; y++)
    for (int x = 0; x < PIECES_ON_A_SIDE; x++)
      render_chunk (graph, output, (GeglRectangle){ x * width, y * height, width, height });
}

GeglBuffer *
bench_graph_render (BenchGraph *graph, const char *host)
{
  if (g_str_equal (host, "floor"))
    return bench_buffer_new_copy (graph->input);
  if (g_str_equal (host, "blit") || g_str_equal (host, "process"))
    return render_to_sink (graph, g_str_equal (host, "process"));

  GeglBuffer *output = gegl_buffer_new (gegl_buffer_get_extent (graph->input),
                                        gegl_buffer_get_format (graph->input));

  (g_str_equal (host, "preview") ? render_preview : render_pieces) (graph, output);
  return output;
}
