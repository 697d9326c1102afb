#include "cli/apply/ahead.h"

#include <string.h>

enum
{
  AHEAD_BYTES = 16 << 20, /* About a band. */
  ROWS_AT_ONCE = 32,
};

struct GgpuAhead
{
  GgpuRowsFunc make;
  gpointer data;
  GDestroyNotify data_free;
  gsize row_size;
  int height;
  int ring_rows; /* A multiple of ROWS_AT_ONCE; 0 for an image too small to repay a thread. */
  guint8 *ring;
  GThread *thread;

  GMutex mutex; /* Guards the rest. */
  GCond changed;
  int n_made;
  int n_read;
  gboolean is_closing;
  GError *error;
};

gsize
ggpu_ahead_count_bytes (gsize row_size, int height)
{
  return row_size * height > AHEAD_BYTES ? AHEAD_BYTES - AHEAD_BYTES % (row_size * ROWS_AT_ONCE)
                                         : 0;
}

GgpuAhead *
ggpu_ahead_new (gsize row_size, int height, GgpuRowsFunc make, gpointer data,
                GDestroyNotify data_free)
{
  GgpuAhead *ahead = g_new (GgpuAhead, 1);

  *ahead = (GgpuAhead){ make,      data,
                        data_free, row_size,
                        height,    (int)(ggpu_ahead_count_bytes (row_size, height) / row_size) };
  g_mutex_init (&ahead->mutex);
  g_cond_init (&ahead->changed);
  return ahead;
}

void
ggpu_ahead_free (GgpuAhead *ahead)
{
  g_mutex_lock (&ahead->mutex);
  ahead->is_closing = TRUE;
  g_cond_signal (&ahead->changed);
  g_mutex_unlock (&ahead->mutex);
  if (ahead->thread)
    g_thread_join (ahead->thread);
  g_mutex_clear (&ahead->mutex);
  g_cond_clear (&ahead->changed);
  g_clear_error (&ahead->error);
  if (ahead->data_free)
    ahead->data_free (ahead->data);
  g_free (ahead->ring);
  g_free (ahead);
}

static guint8 *
ring_row (const GgpuAhead *ahead, int y)
{
  return ahead->ring + y % ahead->ring_rows * ahead->row_size;
}

/* Returns FALSE once no more rows are wanted. */
static gboolean
ahead_wait_for_room (GgpuAhead *ahead)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&ahead->mutex);

  while (!ahead->is_closing && ahead->n_made + ROWS_AT_ONCE - ahead->n_read > ahead->ring_rows)
    g_cond_wait (&ahead->changed, &ahead->mutex);
  return !ahead->is_closing;
}

static gpointer
ahead_run (gpointer data)
{
  GgpuAhead *ahead = data;
  const int height = ahead->height;
  GError *error = NULL;

  for (int y = 0; y < height && !error && ahead_wait_for_room (ahead); y += ROWS_AT_ONCE)
    {
      const int n_rows = MIN (ROWS_AT_ONCE, height - y);

      ahead->make (ahead->data, y, n_rows, ring_row (ahead, y), &error);
      g_mutex_lock (&ahead->mutex);
      ahead->n_made += error ? 0 : n_rows;
      ahead->error = error;
      g_cond_signal (&ahead->changed);
      g_mutex_unlock (&ahead->mutex);
    }
  return NULL;
}

static gboolean
ahead_read_row (GgpuAhead *ahead, guint8 *row, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&ahead->mutex);

  while (ahead->n_read == ahead->n_made && !ahead->error)
    g_cond_wait (&ahead->changed, &ahead->mutex);
  if (ahead->n_read == ahead->n_made)
    {
      g_propagate_error (error, g_error_copy (ahead->error));
      return FALSE;
    }
  memcpy (row, ring_row (ahead, ahead->n_read), ahead->row_size);
  if (++ahead->n_read % ROWS_AT_ONCE == 0)
    g_cond_signal (&ahead->changed);
  return TRUE;
}

gboolean
ggpu_ahead_read (GgpuAhead *ahead, int y, int n_rows, guint8 *rows, GError **error)
{
  if (ahead->ring_rows == 0)
    return ahead->make (ahead->data, y, n_rows, rows, error);
  g_return_val_if_fail (y >= ahead->n_read, FALSE);
  if (!ahead->ring)
    ahead->ring = g_malloc_n (ahead->ring_rows, ahead->row_size);
  if (!ahead->thread)
    ahead->thread = g_thread_try_new ("gegl-gpu ahead", ahead_run, ahead, error);
  for (int i = ahead->n_read - y; ahead->thread && i < n_rows; i++)
    if (!ahead_read_row (ahead, rows + MAX (i, 0) * ahead->row_size, error))
      return FALSE;
  return ahead->thread != NULL;
}
