#include "traffic/slab.h"

#ifdef G_OS_UNIX
#include <sys/mman.h>
#endif

enum
{
  SLAB_SIZE = 2 << 20,
  MOST_IDLE_SLABS = 64,
  TILE_ALIGNMENT = 64,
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
/* A huge page must be aligned to its size, so this maps twice that and returns the ends. */
static guint8 *
pages_map (void)
{
  guint8 *start = mmap (NULL, (gsize)2 * SLAB_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  if (start == MAP_FAILED)
    return NULL;

  gsize lead = SLAB_SIZE - (guintptr)start % SLAB_SIZE;

  munmap (start, lead);
  if (lead < SLAB_SIZE)
    munmap (start + lead + SLAB_SIZE, SLAB_SIZE - lead);
  madvise (start + lead, SLAB_SIZE, MADV_HUGEPAGE);
  return start + lead;
}

static void
pages_unmap (guint8 *memory)
{
  munmap (memory, SLAB_SIZE);
}
#else
static guint8 *
pages_map (void)
{
  return gegl_try_malloc (SLAB_SIZE);
}

static void
pages_unmap (guint8 *memory)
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
      guint8 *memory = pages_map ();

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

  if (kept)
    idle_slabs[n_idle_slabs++] = slab;
  g_mutex_unlock (&idle_mutex);
  if (!kept)
    {
      pages_unmap (slab->memory);
      g_free (slab);
    }
}

GeglTile *
ggpu_slab_new_tile (gsize size)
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

  GeglTile *tile = gegl_tile_new_bare ();

  g_atomic_int_inc (&slab->references);
  gegl_tile_set_data_full (tile, slab->memory + slab->used, (int)size, slab_unref, slab);
  slab->used += (size + TILE_ALIGNMENT - 1) / TILE_ALIGNMENT * TILE_ALIGNMENT;
  return tile;
}
