#include "cli/apply/batch.h"

#include "cli/apply/convert.h"
#include "cli/apply/draft.h"
#include "cli/apply/report.h"
#include "cli/apply/stream.h"
#include "run/backend.h"
#include "tiles/tiles.h"
#include "util/error.h"

/* Filtering on all cores would only slow a GPU's start. So a batch waits for that, for at most this
 * share of the time that the C path would need. */
#define WAIT_SHARE 0.05
#define MOST_WAIT_SECONDS 2.0

typedef struct
{
  const GgpuBatchOptions *options;
  int n_gegl_complaints; /* Atomic. */

  GMutex mutex; /* Guards the rest. */
  GCond freed;
  guint64 memory_held;
  double work_left; /* The bytes of the inputs that are not begun. */
  gint64 deadline;  /* For a GPU's start. Set by the first file. */
} Batch;

/* GEGL only logs that it can't swap, and goes on with wrong pixels. */
static void
gegl_complain (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  Batch *batch = data;

  if (g_atomic_int_add (&batch->n_gegl_complaints, 1) == 0)
    ggpu_report_message (domain, message);
}

static void
log_above_bar (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  ggpu_report_message (domain, message);
}

/* What matters comes back as an error, with the file's name. */
static void
log_ignore (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
}

gboolean
ggpu_apply_is_crowded (const GgpuBatchOptions *options)
{
  return MIN ((int)options->files->len, options->n_workers) >= ggpu_count_threads ();
}

/* Tells "auto" of all the work in sight, as if the other files cost as much for each byte. */
static void
batch_announce (Batch *batch, const GgpuConversion *conversion)
{
  const double size = (double)conversion->file->size;

  g_mutex_lock (&batch->mutex);

  const double seconds = conversion->cost * batch->work_left / size / ggpu_count_threads ();

  batch->work_left -= size;
  if (batch->deadline == 0)
    batch->deadline
        = g_get_monotonic_time ()
          + (gint64)(MIN (WAIT_SHARE * seconds, MOST_WAIT_SECONDS) * G_TIME_SPAN_SECOND);
  g_mutex_unlock (&batch->mutex);
  if (ggpu_backend_is_auto ())
    ggpu_backend_expect (seconds);
}

/* A file that needs more than the bound runs alone. */
static gboolean
batch_write (Batch *batch, GgpuConversion *conversion, const char *path, GError **error)
{
  const GgpuBatchOptions *options = batch->options;
  const guint64 share = options->memory / options->n_workers;
  const gboolean waits
      = ggpu_apply_is_crowded (options) && g_get_monotonic_time () < batch->deadline;
  const guint64 spare = waits ? share - MIN (conversion->bytes, share) : 0;

  conversion->bytes += spare;
  g_mutex_lock (&batch->mutex);
  while (batch->memory_held > 0 && batch->memory_held + conversion->bytes > batch->options->memory)
    g_cond_wait (&batch->freed, &batch->mutex);
  batch->memory_held += conversion->bytes;
  g_mutex_unlock (&batch->mutex);

  const int n_complaints = g_atomic_int_get (&batch->n_gegl_complaints);
  const gboolean is_written
      = (!waits || ggpu_stream_await_device (conversion->stream, batch->deadline, spare, error))
        && ggpu_conversion_write (conversion, path, error);

  g_mutex_lock (&batch->mutex);
  batch->memory_held -= conversion->bytes;
  g_cond_broadcast (&batch->freed);
  g_mutex_unlock (&batch->mutex);
  return is_written
         && (n_complaints == g_atomic_int_get (&batch->n_gegl_complaints)
             || ggpu_fail (error, "GEGL could not keep its pixels: raise --memory, or set "
                                  "GEGL_SWAP to a folder with room"));
}

static gboolean
batch_convert (Batch *batch, const GgpuFile *file, GError **error)
{
  g_autoptr (GgpuConversion) conversion = ggpu_conversion_new (batch->options, file, error);
  g_autoptr (GgpuDraft) draft = conversion ? ggpu_draft_new (file->output, error) : NULL;

  if (!draft)
    return FALSE;
  batch_announce (batch, conversion);
  return batch_write (batch, conversion, draft->path, error)
         && ggpu_draft_publish (draft, file->output, batch->options->may_replace, error);
}

static void
file_fail (const GgpuFile *file, const GError *error)
{
  ggpu_report_message (file->input, error->message);
  ggpu_report_outcome (GGPU_OUTCOME_FAILED);
}

static void
worker_run (gpointer file, gpointer batch)
{
  g_autoptr (GError) error = NULL;

  if (batch_convert (batch, file, &error))
    ggpu_report_outcome (GGPU_OUTCOME_WRITTEN);
  else
    file_fail (file, error);
}

/* Deals with the files whose outputs exist, and returns the others. */
static GPtrArray *
batch_choose_files (Batch *batch)
{
  const GgpuBatchOptions *options = batch->options;
  GPtrArray *chosen = g_ptr_array_new ();

  for (guint i = 0; i < options->files->len; i++)
    {
      GgpuFile *file = &g_array_index (options->files, GgpuFile, i);
      g_autoptr (GError) error = NULL;

      if (options->skips_existing && g_file_test (file->output, G_FILE_TEST_IS_REGULAR))
        ggpu_report_outcome (GGPU_OUTCOME_SKIPPED);
      else if (!ggpu_output_check (file->output, options->may_replace, &error))
        file_fail (file, error);
      else
        {
          g_ptr_array_add (chosen, file);
          batch->work_left += (double)file->size;
        }
    }
  return chosen;
}

gboolean
ggpu_apply_batch (const GgpuBatchOptions *options)
{
  const GLogLevelFlags levels = G_LOG_LEVEL_WARNING | G_LOG_LEVEL_MESSAGE;
  Batch batch = { options };
  g_autoptr (GPtrArray) files = batch_choose_files (&batch);
  const guint handler = g_log_set_handler ("GEGL", levels, gegl_complain, &batch);
  GThreadPool *workers = g_thread_pool_new (
      worker_run, &batch, CLAMP ((int)files->len, 1, options->n_workers), TRUE, NULL);

  g_log_set_handler (G_LOG_DOMAIN, levels, log_above_bar, NULL);
  g_log_set_handler ("VIPS", levels, log_ignore, NULL);
  g_object_set (gegl_config (), "tile-cache-size", options->memory, NULL);
  ggpu_report_start ((int)options->files->len, batch.work_left);
  for (guint i = 0; i < files->len; i++)
    g_thread_pool_push (workers, files->pdata[i], NULL);
  g_thread_pool_free (workers, FALSE, TRUE);
  g_log_remove_handler ("GEGL", handler);
  return ggpu_report_finish ();
}
