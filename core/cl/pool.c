#include "cl/pool.h"

#include "util/error.h"

#define MOST_WAIT (10 * G_TIME_SPAN_SECOND)

enum
{
  LEAST_SIZE = 4096,
  MOST_IDLE = 64,
  MOST_TABLES = 32,
  MOST_ADMITTED = 4, /* Enough to keep the device and the bus busy. More only need more memory. */
};

struct GgpuPool
{
  cl_context context;
  cl_mem_flags flags;
  guint64 budget;

  GMutex mutex;
  GCond left;
  guint64 admitted;
  int n_admitted;
  guint64 allocated; /* Idle memory included. */
  GQueue idle;       /* The newest first. */
  GQueue tables;     /* Idle too, but kept for what they hold. */
};

gboolean
ggpu_memory_holds (const GgpuMemory *memory, GBytes *table)
{
  return memory->table && g_bytes_equal (memory->table, table);
}

GgpuPool *
ggpu_pool_new (cl_context context, gboolean is_mapped, guint64 budget)
{
  GgpuPool *pool = g_new0 (GgpuPool, 1);

  pool->context = context;
  pool->flags = CL_MEM_READ_WRITE | (is_mapped ? CL_MEM_ALLOC_HOST_PTR : 0);
  pool->budget = budget;
  g_mutex_init (&pool->mutex);
  g_cond_init (&pool->left);
  return pool;
}

void
ggpu_pool_free (GgpuPool *pool)
{
  ggpu_pool_trim (pool);
  g_mutex_clear (&pool->mutex);
  g_cond_clear (&pool->left);
  g_free (pool);
}

/* Eight sizes to each doubling: requests that differ a little share memory, and waste little. */
guint64
ggpu_pool_round (guint64 size)
{
  guint64 step = LEAST_SIZE;

  while (step * 16 <= size)
    step *= 2;
  return (MAX (size, 1) + step - 1) / step * step;
}

static void
pool_forget_table (GgpuPool *pool)
{
  GgpuMemory *memory = g_queue_pop_tail (&pool->tables);

  g_clear_pointer (&memory->table, g_bytes_unref);
  g_queue_push_head (&pool->idle, memory);
}

/* Returns whether there was any idle memory. */
static gboolean
pool_release_oldest (GgpuPool *pool)
{
  if (pool->idle.length == 0 && pool->tables.length > 0)
    pool_forget_table (pool);

  GgpuMemory *memory = g_queue_pop_tail (&pool->idle);

  if (!memory)
    return FALSE;
  ggpu_cl.ReleaseMemObject (memory->handle);
  pool->allocated -= memory->size;
  g_free (memory);
  return TRUE;
}

static gboolean
pool_make_room (GgpuPool *pool, gsize size, GError **error)
{
  while (pool->allocated + size > pool->budget && pool_release_oldest (pool))
    continue;
  return pool->allocated + size <= pool->budget
         || ggpu_fail_with (error, GGPU_ERROR_MEMORY,
                            "the budget of %" G_GUINT64_FORMAT " MiB of device memory is used up",
                            pool->budget >> 20);
}

static GgpuMemory *
pool_allocate (GgpuPool *pool, gsize size, GError **error)
{
  cl_int status;

  if (!pool_make_room (pool, size, error))
    return NULL;

  cl_mem handle = ggpu_cl.CreateBuffer (pool->context, pool->flags, size, NULL, &status);

  if (!ggpu_cl_check (status, "clCreateBuffer", error))
    return NULL;
  pool->allocated += size;
  return g_memdup2 (&(GgpuMemory){ handle, size }, sizeof (GgpuMemory));
}

static int
memory_compare_size (gconstpointer memory, gconstpointer size)
{
  return ((const GgpuMemory *)memory)->size != *(const gsize *)size;
}

GgpuMemory *
ggpu_pool_take (GgpuPool *pool, gsize size, GError **error)
{
  size = ggpu_pool_round (size);
  g_mutex_lock (&pool->mutex);

  GList *link = g_queue_find_custom (&pool->idle, &size, memory_compare_size);
  GgpuMemory *memory = link ? link->data : pool_allocate (pool, size, error);

  if (link)
    g_queue_delete_link (&pool->idle, link);
  g_mutex_unlock (&pool->mutex);
  return memory;
}

GgpuMemory *
ggpu_pool_take_table (GgpuPool *pool, GBytes *table)
{
  g_mutex_lock (&pool->mutex);

  GList *link = pool->tables.head;

  while (link && !ggpu_memory_holds (link->data, table))
    link = link->next;

  GgpuMemory *memory = link ? link->data : NULL;

  if (link)
    g_queue_delete_link (&pool->tables, link);
  g_mutex_unlock (&pool->mutex);
  return memory;
}

void
ggpu_pool_give (GgpuPool *pool, GgpuMemory *memory)
{
  g_mutex_lock (&pool->mutex);
  g_queue_push_head (memory->table ? &pool->tables : &pool->idle, memory);
  if (pool->tables.length > MOST_TABLES)
    pool_forget_table (pool);
  if (pool->idle.length > MOST_IDLE)
    pool_release_oldest (pool);
  g_mutex_unlock (&pool->mutex);
}

gboolean
ggpu_pool_charge (GgpuPool *pool, gsize size, GError **error)
{
  g_mutex_lock (&pool->mutex);

  gboolean fits = pool_make_room (pool, size, error);

  pool->allocated += fits ? size : 0;
  g_mutex_unlock (&pool->mutex);
  return fits;
}

void
ggpu_pool_refund (GgpuPool *pool, gsize size)
{
  g_mutex_lock (&pool->mutex);
  pool->allocated -= size;
  g_mutex_unlock (&pool->mutex);
}

void
ggpu_pool_trim (GgpuPool *pool)
{
  g_mutex_lock (&pool->mutex);
  while (pool_release_oldest (pool))
    continue;
  g_mutex_unlock (&pool->mutex);
}

void
ggpu_pool_admit (GgpuPool *pool, guint64 size)
{
  gint64 deadline = g_get_monotonic_time () + MOST_WAIT;

  g_mutex_lock (&pool->mutex);
  while (pool->n_admitted > 0
         && (pool->n_admitted >= MOST_ADMITTED || pool->admitted + size > pool->budget)
         && g_cond_wait_until (&pool->left, &pool->mutex, deadline))
    continue;
  pool->admitted += size;
  pool->n_admitted++;
  g_mutex_unlock (&pool->mutex);
}

void
ggpu_pool_leave (GgpuPool *pool, guint64 size)
{
  g_mutex_lock (&pool->mutex);
  pool->admitted -= size;
  pool->n_admitted--;
  g_cond_broadcast (&pool->left);
  g_mutex_unlock (&pool->mutex);
}
