/* Makes rows ahead of their reader, on a thread of its own. So one file's decoder, filters and
 * encoder work at the same time. */
#pragma once

#include <glib.h>

typedef struct GgpuAhead GgpuAhead;

/* Is asked from the top down. Rows have no padding. */
typedef gboolean (*GgpuRowsFunc) (gpointer data, int y, int n_rows, guint8 *rows, GError **error);

/* Nothing is made before the first read. `data_free` may be NULL. */
GgpuAhead *ggpu_ahead_new (gsize row_size, int height, GgpuRowsFunc make, gpointer data,
                           GDestroyNotify data_free);
void ggpu_ahead_free (GgpuAhead *ahead);

/* The most that it holds of such rows. */
gsize ggpu_ahead_count_bytes (gsize row_size, int height);

/* From the top down. Rows may be skipped. */
gboolean ggpu_ahead_read (GgpuAhead *ahead, int y, int n_rows, guint8 *rows, GError **error);
