/* One thread's working memory, reused from block to block. */
#pragma once

#include <glib.h>

enum
{
  GGPU_SCRATCH_ALIGNMENT = 64,
  GGPU_SCRATCH_SLACK = 512,
};

typedef struct GgpuScratch GgpuScratch;

GgpuScratch *ggpu_scratch_acquire (void);
void ggpu_scratch_release (GgpuScratch *scratch);

/* Frees what earlier requests left idle, if it would be too much beside `size` bytes. */
void ggpu_scratch_make_room (gsize size);

/* `size` uninitialised, aligned bytes, and GGPU_SCRATCH_SLACK more for a vector loop to run into.
 * When memory has run out the result is NULL, and ggpu_scratch_failed() is true from then on, so
 * one check serves several calls. */
gpointer ggpu_scratch_take (GgpuScratch *scratch, gsize size);
gboolean ggpu_scratch_failed (const GgpuScratch *scratch);

/* Rewinding to a mark gives back all that was taken since. */
guint ggpu_scratch_mark (const GgpuScratch *scratch);
void ggpu_scratch_rewind (GgpuScratch *scratch, guint mark);

/* `size`, rounded up so that rows of it stay aligned. */
static inline gsize
ggpu_scratch_align (gsize size)
{
  return (size + GGPU_SCRATCH_ALIGNMENT - 1) & ~(gsize)(GGPU_SCRATCH_ALIGNMENT - 1);
}

/* The same, and an odd number of cache lines, so that a column of such rows doesn't crowd one set
 * of the cache. */
static inline gsize
ggpu_scratch_stride (gsize size)
{
  return ggpu_scratch_align (size) | GGPU_SCRATCH_ALIGNMENT;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuScratch, ggpu_scratch_release)
