/* Graphs from text. A chain is written as on gegl's command line, with a shell's quotes:
 *
 *     gpu-filter2d kernel='1 2 1' border=wrap gpu-min radius=3 invert-linear
 *
 * Unlike gegl, these functions end the test at an unknown operation, property or value. */
#pragma once

#include "support/image.h"

/* Sets properties: "radius=3 shape=disc". */
void ggpu_test_node_set (GeglNode *node, const char *settings);

/* Adds a chain's nodes to `graph`, after `source` unless that is NULL. Returns the last. */
GeglNode *ggpu_test_add_chain (GeglNode *graph, GeglNode *source, const char *chain);
GeglNode *ggpu_test_add_buffer (GeglNode *graph, GeglBuffer *buffer);
GeglNode *ggpu_test_add_image (GeglNode *graph, const GgpuTestImage *image);

/* Connects the image to the node's second input. NULL does nothing. */
void ggpu_test_add_aux (GeglNode *graph, GeglNode *node, const GgpuTestImage *aux);

/* The format that the node writes. */
const Babl *ggpu_test_node_format (GeglNode *node);

/* One blit in the node's own format. A NULL `rect` is its bounding box. */
GgpuTestImage *ggpu_test_render (GeglNode *node, const GeglRectangle *rect);

/* The bounding box through the node's cache, as a host's preview gets it. */
GgpuTestImage *ggpu_test_render_cached (GeglNode *node);

/* The bounding box in a blit for each piece. */
GgpuTestImage *ggpu_test_render_in_pieces (GeglNode *node, int width, int height);

/* Runs a chain on an image, and leaves the requests in the log. */
GgpuTestImage *ggpu_test_apply (const GgpuTestImage *input, const char *chain);

/* The same with `aux`, which may be NULL, as the second input of the chain's last node. */
GgpuTestImage *ggpu_test_apply_with_aux (const GgpuTestImage *input, const GgpuTestImage *aux,
                                         const char *chain);

/* ggpu_test_apply(), but it takes them and fails unless they ran on ggpu_test_backend(). */
GgpuTestImage *ggpu_test_filter (const GgpuTestImage *input, const char *chain);
