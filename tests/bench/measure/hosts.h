/* The ways in which a host asks a graph for a whole picture. */
#pragma once

#include <gegl.h>

typedef struct BenchGraph BenchGraph;

/* A buffer-source, the chain (written as on gegl's command line) and a buffer-sink, prepared.
 * The input also goes to each of our nodes that has a second input. */
BenchGraph *bench_graph_new (GeglBuffer *input, const char *chain);
void bench_graph_free (BenchGraph *graph);

/* Makes a new buffer. `host` is one of:
 *   blit     one request
 *   process  gegl_node_process()
 *   preview  chunks that grow from 184×128 to 1408×1408, like those of GIMP's preview
 *   pieces   four by four, like those of the gegl command on two threads
 *   floor    no filter, but a copy of the input */
GeglBuffer *bench_graph_render (BenchGraph *graph, const char *host);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (BenchGraph, bench_graph_free)
