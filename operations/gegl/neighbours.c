#include "gegl/neighbours.h"

static void
nodes_add (GPtrArray *nodes, GeglNode *node)
{
  if (node && !g_ptr_array_find (nodes, node, NULL))
    g_ptr_array_add (nodes, node);
}

/* Unlike gegl_node_get_producer(), this sees through the pads of a graph. */
static void
nodes_add_sources (GPtrArray *nodes, GeglOperation *operation)
{
  g_auto (GStrv) pads = operation ? gegl_node_list_input_pads (operation->node) : NULL;

  for (char **pad = pads; pad && *pad; pad++)
    nodes_add (nodes, gegl_operation_get_source_node (operation, *pad));
}

GPtrArray *
ggpu_nodes_before (GeglOperation *operation)
{
  GPtrArray *nodes = g_ptr_array_new ();

  nodes_add_sources (nodes, operation);
  for (guint i = 0; i < nodes->len; i++)
    nodes_add_sources (nodes, gegl_node_get_gegl_operation (nodes->pdata[i]));
  return nodes;
}

GPtrArray *
ggpu_nodes_from (GeglOperation *operation)
{
  GPtrArray *nodes = g_ptr_array_new ();

  nodes_add (nodes, operation->node);
  for (guint i = 0; i < nodes->len; i++)
    {
      g_autoptr (GSList) children = gegl_node_get_children (nodes->pdata[i]);
      g_autofree GeglNode **readers = NULL;
      int n_readers = gegl_node_has_pad (nodes->pdata[i], "output")
                          ? gegl_node_get_consumers (nodes->pdata[i], "output", &readers, NULL)
                          : 0;

      for (int j = 0; j < n_readers; j++)
        nodes_add (nodes, readers[j]);
      for (const GSList *child = children; child; child = child->next)
        nodes_add (nodes, child->data);
    }
  return nodes;
}

gboolean
ggpu_pad_is_stored (GeglOperation *operation, const char *pad)
{
  GeglNode *source = gegl_operation_get_source_node (operation, pad);

  return !source || g_strcmp0 (gegl_node_get_operation (source), "gegl:buffer-source") == 0;
}

GeglNode *
ggpu_only_reader (GeglOperation *operation)
{
  g_autofree GeglNode **readers = NULL;

  return gegl_node_get_consumers (operation->node, "output", &readers, NULL) == 1 ? readers[0]
                                                                                  : NULL;
}

gboolean
ggpu_reader_is_sink (GeglOperation *operation)
{
  GeglNode *reader = ggpu_only_reader (operation);

  return reader && GEGL_IS_OPERATION_SINK (gegl_node_get_gegl_operation (reader));
}
