#include "tiles/tile-pool.h"

#ifdef G_OS_UNIX
#include <sys/mman.h>
#endif

enum
{
  SLAB_SIZE = 2 << 20,
  SLABS_PER_ARENA = 64,
  MOST_HELD_SLABS = 48,  /* Idle slabs beyond these are the kernel's to take when it needs them, */
  MOST_IDLE_SLABS = 256, /* and beyond these they go back at once. */
  TILE_ALIGNMENT = 64,
  TOKEN_SIZE = 56, /* No size of a real tile, so that GEGL keeps no block of them. */
};

/* Each live tile holds a reference, and so does the thread that is cutting tiles from it. */
typedef struct
{
  guint8 *memory;
  gsize used;
  int references;
} Slab;

static GMutex idle_mutex;
static Slab *idle_slabs[MOST_IDLE_SLABS];
static int n_idle_slabs;

#ifdef MADV_HUGEPAGE
/* Address space with no memory behind it, slab by slab. It is mapped in large arenas and never
 * unmapped, because each change to the mappings stalls the page faults of all other threads. */
static GMutex empty_mutex;
static GSList *empty_pages;

static void
arena_map (void)
{
  gsize size = (gsize)SLABS_PER_ARENA * SLAB_SIZE;
  guint8 *start = mmap (NULL, size + SLAB_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (start == MAP_FAILED)
    return;
  start += SLAB_SIZE - (guintptr)start % SLAB_SIZE;
  madvise (start, size, MADV_HUGEPAGE);
  for (gsize offset = 0; offset < size; offset += SLAB_SIZE)
    empty_pages = g_slist_prepend (empty_pages, start + offset);
}

static guint8 *
pages_take (void)
{
  g_mutex_lock (&empty_mutex);
  if (!empty_pages)
    arena_map ();

  guint8 *memory = empty_pages ? empty_pages->data : NULL;

  empty_pages = g_slist_remove (empty_pages, memory);
  g_mutex_unlock (&empty_mutex);
  return memory;
}

static void
pages_offer (guint8 *memory)
{
#ifdef MADV_FREE
  if (madvise (memory, SLAB_SIZE, MADV_FREE) == 0)
    return;
#endif
  madvise (memory, SLAB_SIZE, MADV_DONTNEED);
}

static void
pages_release (guint8 *memory)
{
  madvise (memory, SLAB_SIZE, MADV_DONTNEED);
  g_mutex_lock (&empty_mutex);
  empty_pages = g_slist_prepend (empty_pages, memory);
  g_mutex_unlock (&empty_mutex);
}
#else
static guint8 *
pages_take (void)
{
  return gegl_try_malloc (SLAB_SIZE);
}

static void
pages_offer (guint8 *memory)
{
}

static void
pages_release (guint8 *memory)
{
  gegl_free (memory);
}
#endif

static Slab *
slab_new (void)
{
  g_mutex_lock (&idle_mutex);

  Slab *slab = n_idle_slabs > 0 ? idle_slabs[--n_idle_slabs] : NULL;

  g_mutex_unlock (&idle_mutex);
  if (!slab)
    {
      guint8 *memory = pages_take ();

      if (!memory)
        return NULL;
      slab = g_new (Slab, 1);
      slab->memory = memory;
    }
  slab->used = 0;
  slab->references = 1;
  return slab;
}

static void
slab_unref (gpointer data)
{
  Slab *slab = data;

  if (!g_atomic_int_dec_and_test (&slab->references))
    return;
  g_mutex_lock (&idle_mutex);

  gboolean kept = n_idle_slabs < MOST_IDLE_SLABS;

  if (kept && n_idle_slabs >= MOST_HELD_SLABS)
    pages_offer (slab->memory);
  if (kept)
    idle_slabs[n_idle_slabs++] = slab;
  g_mutex_unlock (&idle_mutex);
  if (!kept)
    {
      pages_release (slab->memory);
      g_free (slab);
    }
}

/* What the clones of one tile share. */
typedef struct
{
  Slab *slab;
  GeglTile *first;
} Loan;

static void
loan_end (gpointer data)
{
  Loan *loan = data;

  gegl_tile_unref (loan->first);
  slab_unref (loan->slab);
  g_free (loan);
}

/* Since GEGL 0.4.44, a bare tile keeps the count of its clones inside itself, and so must outlive
 * them all, without being one of them. So this returns a clone, and parts the first tile from it by
 * a write, having shrunk it so that the copy that this causes costs nothing. */
static GeglTile *
tile_new_in_slab (Slab *slab, gsize size)
{
  Loan *loan = g_new (Loan, 1);
  guint8 *data = slab->memory + slab->used;

  g_atomic_int_inc (&slab->references);
  *loan = (Loan){ slab, gegl_tile_new_bare () };
  gegl_tile_set_data_full (loan->first, data, (int)size, loan_end, loan);

  GeglTile *clone = gegl_tile_dup (loan->first);

  gegl_tile_set_data_full (loan->first, data, TOKEN_SIZE, loan_end, loan);
  gegl_tile_lock (loan->first);
  gegl_tile_unlock (loan->first);
  return clone;
}

GeglTile *
ggpu_tile_pool_take (gsize size)
{
  static GPrivate current = G_PRIVATE_INIT (slab_unref);
  Slab *slab = g_private_get (&current);

  if (size > SLAB_SIZE)
    return NULL;
  if (!slab || slab->used + size > SLAB_SIZE)
    {
      slab = slab_new ();
      if (!slab)
        return NULL;
      g_private_replace (&current, slab);
    }

  GeglTile *tile = tile_new_in_slab (slab, size);

  slab->used += (size + TILE_ALIGNMENT - 1) / TILE_ALIGNMENT * TILE_ALIGNMENT;
  return tile;
}
