#include "cli/apply/report.h"

#include "cli/bar.h"

#include <string.h>

static struct
{
  GMutex mutex;
  GHashTable *notes; /* From each text to the set of its files. */
  int n_files;
  int counts[GGPU_OUTCOME_FAILED + 1];
  double work;
  double work_done;
  GgpuBar bar;
} report;

static int
files_count_done (void)
{
  return report.counts[GGPU_OUTCOME_WRITTEN] + report.counts[GGPU_OUTCOME_SKIPPED]
         + report.counts[GGPU_OUTCOME_FAILED];
}

void
ggpu_report_start (int n_files, double work)
{
  report.notes
      = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref);
  report.n_files = n_files;
  report.work = work;
  report.bar.start = g_get_monotonic_time ();
}

void
ggpu_report_progress (double work)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&report.mutex);

  report.work_done += work;
  if (work > 0)
    ggpu_bar_draw (&report.bar, report.work_done / report.work, files_count_done (),
                   report.n_files);
}

/* A file's name may hold any bytes, and some would command a terminal. */
static void
line_print (const char *subject, const char *message)
{
  g_autofree char *raw = g_strconcat (subject, ": ", message, NULL);
  g_autofree char *line = g_utf8_make_valid (raw, -1);

  for (char *c = line; *c; c++)
    if (g_ascii_iscntrl (*c) && *c != '\n')
      *c = '?';
  ggpu_bar_erase (&report.bar);
  g_printerr ("%s\n", line);
}

void
ggpu_report_message (const char *subject, const char *message)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&report.mutex);

  line_print (subject, message);
}

void
ggpu_report_note (const char *path, const char *format, ...)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&report.mutex);
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *text = g_strdup_vprintf (format, arguments);
  GHashTable *files = g_hash_table_lookup (report.notes, text);

  va_end (arguments);
  if (!files)
    {
      g_autofree char *note = g_strconcat ("note: ", text, NULL);

      line_print (path, note);
      files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      g_hash_table_insert (report.notes, g_steal_pointer (&text), files);
    }
  g_hash_table_add (files, g_strdup (path));
}

void
ggpu_report_outcome (GgpuOutcome outcome)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&report.mutex);

  report.counts[outcome]++;
}

/* The text has been printed once already, so its first words are enough. */
static void
note_count (gpointer text, gpointer files, gpointer unused)
{
  if (g_hash_table_size (files) > 1)
    g_print ("%u files had the note \"%.*s\".\n", g_hash_table_size (files),
             (int)strcspn (text, ","), (char *)text);
}

gboolean
ggpu_report_finish (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&report.mutex);

  ggpu_bar_erase (&report.bar);
  g_hash_table_foreach (report.notes, note_count, NULL);
  g_clear_pointer (&report.notes, g_hash_table_unref);
  g_print ("%d written, %d skipped, %d failed, in %.1f s.\n", report.counts[GGPU_OUTCOME_WRITTEN],
           report.counts[GGPU_OUTCOME_SKIPPED], report.counts[GGPU_OUTCOME_FAILED],
           ggpu_bar_count_seconds (&report.bar));
  return report.counts[GGPU_OUTCOME_FAILED] == 0;
}
