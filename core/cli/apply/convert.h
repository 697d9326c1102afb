/* One file, from its input through the chain to its output. */
#pragma once

#include "cli/apply/batch.h"
#include "cli/apply/picture.h"

typedef struct
{
  const GgpuBatchOptions *options;
  const GgpuFile *file;
  const GgpuFormat *format; /* The output's. */
  GgpuPicture *picture;
  GgpuPicture **aux; /* Each link's second picture, or NULL. */
  GArray *pages;     /* The output's. */

  guint64 bytes; /* About how much memory writing it takes. */
  double cost;   /* A rough guess at the seconds that its filters need on one core. */

  struct GgpuStream *stream; /* Of the page being written. */
  struct GgpuAhead *ahead;   /* Its rows, if they are filtered ahead of the encoder. */
  int page;
  double work_done; /* As reported. */
} GgpuConversion;

/* Reads the headers, and plans. */
GgpuConversion *ggpu_conversion_new (const GgpuBatchOptions *options, const GgpuFile *file,
                                     GError **error);
void ggpu_conversion_free (GgpuConversion *conversion);

gboolean ggpu_conversion_write (GgpuConversion *conversion, const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuConversion, ggpu_conversion_free)
