#include "cli/apply/decoder.h"

#include "cli/apply/vips-file.h"

#include <string.h>

enum
{
  AHEAD_BYTES = 16 << 20, /* About a band. */
  ROWS_AT_ONCE = 32,
};

struct GgpuDecoder
{
  VipsImage *image;
  gsize row_size;
  int ring_rows; /* A multiple of ROWS_AT_ONCE; 0 for an image too small to repay a thread. */
  guint8 *ring;
  GThread *thread;

  GMutex mutex; /* Guards the rest. */
  GCond changed;
  int n_decoded;
  int n_read;
  gboolean is_closing;
  GError *error;
};

GgpuDecoder *
ggpu_decoder_new (VipsImage *image)
{
  GgpuDecoder *decoder = g_new0 (GgpuDecoder, 1);

  decoder->image = image;
  decoder->row_size = VIPS_IMAGE_SIZEOF_LINE (image);
  if (VIPS_IMAGE_SIZEOF_IMAGE (image) > AHEAD_BYTES)
    decoder->ring_rows = (int)(AHEAD_BYTES / decoder->row_size / ROWS_AT_ONCE * ROWS_AT_ONCE);
  g_mutex_init (&decoder->mutex);
  g_cond_init (&decoder->changed);
  return decoder;
}

void
ggpu_decoder_free (GgpuDecoder *decoder)
{
  g_mutex_lock (&decoder->mutex);
  decoder->is_closing = TRUE;
  g_cond_signal (&decoder->changed);
  g_mutex_unlock (&decoder->mutex);
  if (decoder->thread)
    g_thread_join (decoder->thread);
  g_mutex_clear (&decoder->mutex);
  g_cond_clear (&decoder->changed);
  g_clear_error (&decoder->error);
  g_object_unref (decoder->image);
  g_free (decoder->ring);
  g_free (decoder);
}

gsize
ggpu_decoder_count_bytes (const GgpuDecoder *decoder)
{
  return decoder->ring_rows * decoder->row_size;
}

static guint8 *
ring_row (const GgpuDecoder *decoder, int y)
{
  return decoder->ring + y % decoder->ring_rows * decoder->row_size;
}

/* Returns FALSE once no more rows are wanted. */
static gboolean
decoder_wait_for_room (GgpuDecoder *decoder)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&decoder->mutex);

  while (!decoder->is_closing
         && decoder->n_decoded + ROWS_AT_ONCE - decoder->n_read > decoder->ring_rows)
    g_cond_wait (&decoder->changed, &decoder->mutex);
  return !decoder->is_closing;
}

static gpointer
decoder_run (gpointer data)
{
  GgpuDecoder *decoder = data;
  const int height = decoder->image->Ysize;
  GError *error = NULL;

  for (int y = 0; y < height && !error && decoder_wait_for_room (decoder); y += ROWS_AT_ONCE)
    {
      const int n_rows = MIN (ROWS_AT_ONCE, height - y);

      ggpu_vips_read (decoder->image, y, n_rows, ring_row (decoder, y), &error);
      g_mutex_lock (&decoder->mutex);
      decoder->n_decoded += error ? 0 : n_rows;
      decoder->error = error;
      g_cond_signal (&decoder->changed);
      g_mutex_unlock (&decoder->mutex);
    }
  return NULL;
}

static gboolean
decoder_read_row (GgpuDecoder *decoder, guint8 *row, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&decoder->mutex);

  while (decoder->n_read == decoder->n_decoded && !decoder->error)
    g_cond_wait (&decoder->changed, &decoder->mutex);
  if (decoder->n_read == decoder->n_decoded)
    {
      g_propagate_error (error, g_error_copy (decoder->error));
      return FALSE;
    }
  memcpy (row, ring_row (decoder, decoder->n_read), decoder->row_size);
  if (++decoder->n_read % ROWS_AT_ONCE == 0)
    g_cond_signal (&decoder->changed);
  return TRUE;
}

gboolean
ggpu_decoder_read (GgpuDecoder *decoder, int y, int n_rows, guint8 *rows, GError **error)
{
  if (decoder->ring_rows == 0)
    return ggpu_vips_read (decoder->image, y, n_rows, rows, error);
  g_return_val_if_fail (y >= decoder->n_read, FALSE);
  if (!decoder->ring)
    decoder->ring = g_malloc (ggpu_decoder_count_bytes (decoder));
  if (!decoder->thread)
    decoder->thread = g_thread_try_new ("gegl-gpu decode", decoder_run, decoder, error);
  for (int i = decoder->n_read - y; decoder->thread && i < n_rows; i++)
    if (!decoder_read_row (decoder, rows + MAX (i, 0) * decoder->row_size, error))
      return FALSE;
  return decoder->thread != NULL;
}
