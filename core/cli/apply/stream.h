/* One page on its way through the chain, in bands of rows.
 *
 * The encoder pulls rows from the last stage. A stage makes a band when one is wanted, pulls the
 * rows for that from the stage before it, and frees those that no later band needs. So a page needs
 * memory for only a few bands. A stage that wraps round the edges or measures the whole picture
 * keeps all its input, in a GEGL buffer, which swaps. */
#pragma once

#include "cli/apply/picture.h"

typedef struct GgpuStream GgpuStream;

/* Only plans. `aux` has each link's second picture, or NULL. `memory` is the most that it should
 * hold, in bytes. It `is_crowded` if every core has a stream. */
GgpuStream *ggpu_stream_new (GPtrArray *chain, GgpuPicture *picture, GgpuPicture *const *aux,
                             int page, guint64 memory, gboolean is_crowded, GError **error);
void ggpu_stream_free (GgpuStream *stream);

/* What the chain makes, in the input's type unless a filter changes that. */
const GgpuPage *ggpu_stream_result (const GgpuStream *stream);

/* About how much memory it will hold. */
guint64 ggpu_stream_bytes (const GgpuStream *stream);

/* A rough guess at the seconds that its filters need on one core. */
double ggpu_stream_cost (const GgpuStream *stream);

/* Before its first rows: waits until `deadline` for a device that is getting ready, and meanwhile
 * decodes up to `bytes` more of the input than it otherwise would. */
gboolean ggpu_stream_await_device (GgpuStream *stream, gint64 deadline, guint64 bytes,
                                   GError **error);

/* The next rows, which count from 0. `page` is the result, or that in another type, or without its
 * alpha or its extra channels. */
gboolean ggpu_stream_read (GgpuStream *stream, const GgpuPage *page, int y, int n_rows,
                           guint8 *rows, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuStream, ggpu_stream_free)
