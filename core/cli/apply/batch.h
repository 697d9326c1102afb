/* Runs the chain on many files, several at a time. */
#pragma once

#include "cli/apply/files.h"

typedef enum
{
  GGPU_CONTENT_AUTO,
  GGPU_CONTENT_PICTURES,
  GGPU_CONTENT_MEASUREMENTS,
} GgpuContent;

typedef struct
{
  GPtrArray *chain;
  GArray *files;
  GgpuContent content;
  int quality;
  gboolean may_replace;
  gboolean skips_existing;
  int n_workers;
  guint64 memory; /* In bytes, for the pixels of all files together. */
} GgpuBatchOptions;

/* Returns whether no file has failed. */
gboolean ggpu_apply_batch (const GgpuBatchOptions *options);

/* Whether every core gets a file of its own. */
gboolean ggpu_apply_is_crowded (const GgpuBatchOptions *options);
