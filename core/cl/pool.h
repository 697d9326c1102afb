/* A context's device memory, reused and kept within a budget. Thread-safe. */
#pragma once

#include "cl/loader.h"

typedef struct GgpuPool GgpuPool;

typedef struct
{
  cl_mem handle;
  gsize size;
  GBytes *table; /* Its contents, if they are constant and may be reused; or NULL. */
} GgpuMemory;

gboolean ggpu_memory_holds (const GgpuMemory *memory, GBytes *table);

/* With `is_mapped`, the memory is of the kind that drivers map without a copy. */
GgpuPool *ggpu_pool_new (cl_context context, gboolean is_mapped, guint64 budget);

/* All memory must have been given back. */
void ggpu_pool_free (GgpuPool *pool);

/* The size of the memory that serves a request for `size` bytes. */
guint64 ggpu_pool_round (guint64 size);

/* Fails with GGPU_ERROR_MEMORY beyond the budget. */
GgpuMemory *ggpu_pool_take (GgpuPool *pool, gsize size, GError **error);

/* Idle memory that already holds this table, which saves an upload; or NULL. */
GgpuMemory *ggpu_pool_take_table (GgpuPool *pool, GBytes *table);

/* No command may still be using it. */
void ggpu_pool_give (GgpuPool *pool, GgpuMemory *memory);

/* Counts memory that the pool doesn't hold against its budget, and takes it off again. */
gboolean ggpu_pool_charge (GgpuPool *pool, gsize size, GError **error);
void ggpu_pool_refund (GgpuPool *pool, gsize size);

/* Releases the idle memory to the driver. */
void ggpu_pool_trim (GgpuPool *pool);

/* Waits until work that needs `size` bytes fits beside the work already admitted, so that threads
 * take turns instead of starving each other. The wait is bounded, since the thread that it waits
 * for might be waiting for this one. Each call is paired with ggpu_pool_leave(). */
void ggpu_pool_admit (GgpuPool *pool, guint64 size);
void ggpu_pool_leave (GgpuPool *pool, guint64 size);
