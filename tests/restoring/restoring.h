/* What the case table leaves to chance, or can't show, of the restoring filters. On OpenCL these
 * tests run with little memory. Most use one format, since each costs compiles. */
#pragma once

#include "reference/reference.h"
#include "support/support.h"

/* In RGBA float. */
GgpuTestImage *picture_new (const GeglRectangle *extent, GgpuTestContent content, guint32 seed);

/* Fails unless `actual` is what `filter` may make of `input` and `aux`, and the requests since the
 * last call ran on the right back end. Frees `actual`. */
void assert_filtered (const GgpuTestImage *input, const GgpuTestImage *aux, const char *filter,
                      RefLeeway leeway, GgpuTestImage *actual);

/* Fails unless the node gives `input`, and names a fault that matches `pattern` once. */
void assert_refuses (GeglNode *node, const GgpuTestImage *input, const char *pattern);

/* An infinite plane, with two colours. */
GeglNode *graph_add_plane (GeglNode *graph);

/* From now on `dirty` grows to hold what the node invalidates. It must outlive the node. */
void node_watch (GeglNode *node, GeglRectangle *dirty);

void add_promise_tests (void);
void add_guided_tests (void);
void add_dehaze_tests (void);
void add_deconvolve_tests (void);
void add_despeckle_tests (void);
void add_denoise_tests (void);
