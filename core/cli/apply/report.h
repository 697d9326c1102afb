/* What the user sees of a batch: notes, failures, a progress bar and a summary. Thread-safe. */
#pragma once

#include <glib.h>

typedef enum
{
  GGPU_OUTCOME_WRITTEN,
  GGPU_OUTCOME_SKIPPED,
  GGPU_OUTCOME_FAILED,
} GgpuOutcome;

/* Work is counted in the inputs' bytes. */
void ggpu_report_start (int n_files, double work);
void ggpu_report_progress (double work);

/* Prints it for the first file only. The summary counts the others. */
void ggpu_report_note (const char *path, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Prints a line above the progress bar. */
void ggpu_report_message (const char *subject, const char *message);

void ggpu_report_outcome (GgpuOutcome outcome);

/* Prints the summary, and returns whether no file has failed. */
gboolean ggpu_report_finish (void);
