/* An operation wired to a drawable. As in GIMP's own filters, its input ends at the selection's
 * bounds. */
#pragma once

#include <gegl.h>

typedef struct
{
  gint32 drawable;
  GeglRectangle bounds; /* Empty if the selection misses the drawable. */
  GeglBuffer *original;
  GeglNode *root;
  GeglNode *filter;
  GeglNode *aux; /* NULL for an operation with one input. */
  gint32 aux_drawable;
} GgpuGraph;

GgpuGraph *ggpu_graph_new (const char *operation, gint32 drawable);
void ggpu_graph_free (GgpuGraph *graph);

/* Feeds a drawable to the second input, at its place in the image. */
void ggpu_graph_set_aux (GgpuGraph *graph, gint32 drawable);

/* Filters the drawable, as one step of the undo history. A failure leaves it untouched. A layer
 * grows with the result. */
gboolean ggpu_graph_apply (GgpuGraph *graph, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuGraph, ggpu_graph_free)
