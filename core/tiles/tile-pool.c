#include "tiles/tile-pool.h"

#ifdef G_OS_UNIX
#include <sys/mman.h>
#endif

enum
{
  HUGE_PAGE_SIZE = 2 << 20,
  PAGES_PER_ARENA = 64,
  MOST_HELD_PAGES = 48,  /* The system may reclaim idle pages beyond these, */
  MOST_IDLE_PAGES = 256, /* and gets those beyond these at once. */
  TILE_ALIGNMENT = 64,
  SHRUNK_SIZE = 56, /* Unlike any real tile's, so GEGL caches no memory of this size. */
};

/* A huge page. Each live tile in it holds a reference, as does the thread that is cutting tiles
 * from it. */
typedef struct
{
  guint8 *memory;
  gsize used;
  int references;
} Page;

static GMutex idle_mutex;
static Page *idle_pages[MOST_IDLE_PAGES];
static int n_idle_pages;

#ifdef MADV_HUGEPAGE
/* Address space with no memory behind it, page by page. It is mapped in large arenas and never
 * unmapped, because each change to the mappings stalls the page faults of all other threads. */
static GMutex empty_mutex;
static GSList *empty_pages;

static void
arena_map (void)
{
  gsize size = (gsize)PAGES_PER_ARENA * HUGE_PAGE_SIZE;
  guint8 *start = mmap (NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (start == MAP_FAILED)
    return;
  start += HUGE_PAGE_SIZE - (guintptr)start % HUGE_PAGE_SIZE;
  madvise (start, size, MADV_HUGEPAGE);
  for (gsize offset = 0; offset < size; offset += HUGE_PAGE_SIZE)
    empty_pages = g_slist_prepend (empty_pages, start + offset);
}

static guint8 *
memory_take (void)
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
memory_offer (guint8 *memory)
{
#ifdef MADV_FREE
  if (madvise (memory, HUGE_PAGE_SIZE, MADV_FREE) == 0)
    return;
#endif
  madvise (memory, HUGE_PAGE_SIZE, MADV_DONTNEED);
}

static void
memory_release (guint8 *memory)
{
  madvise (memory, HUGE_PAGE_SIZE, MADV_DONTNEED);
  g_mutex_lock (&empty_mutex);
  empty_pages = g_slist_prepend (empty_pages, memory);
  g_mutex_unlock (&empty_mutex);
}
#else
static guint8 *
memory_take (void)
{
  return gegl_try_malloc (HUGE_PAGE_SIZE);
}

static void
memory_offer (guint8 *memory)
{
}

static void
memory_release (guint8 *memory)
{
  gegl_free (memory);
}
#endif

static Page *
page_new (void)
{
  g_mutex_lock (&idle_mutex);

  Page *page = n_idle_pages > 0 ? idle_pages[--n_idle_pages] : NULL;

  g_mutex_unlock (&idle_mutex);
  if (!page)
    {
      guint8 *memory = memory_take ();

      if (!memory)
        return NULL;
      page = g_new (Page, 1);
      page->memory = memory;
    }
  page->used = 0;
  page->references = 1;
  return page;
}

static void
page_unref (gpointer data)
{
  Page *page = data;

  if (!g_atomic_int_dec_and_test (&page->references))
    return;
  g_mutex_lock (&idle_mutex);

  gboolean kept = n_idle_pages < MOST_IDLE_PAGES;

  if (kept && n_idle_pages >= MOST_HELD_PAGES)
    memory_offer (page->memory);
  if (kept)
    idle_pages[n_idle_pages++] = page;
  g_mutex_unlock (&idle_mutex);
  if (!kept)
    {
      memory_release (page->memory);
      g_free (page);
    }
}

/* What the clones of one tile share. */
typedef struct
{
  Page *page;
  GeglTile *first;
} Clones;

static void
clones_free (gpointer data)
{
  Clones *clones = data;

  gegl_tile_unref (clones->first);
  page_unref (clones->page);
  g_free (clones);
}

/* Since GEGL 0.4.44, a bare tile keeps the count of its clones inside itself. It must therefore
 * outlive them all, without being counted among them. So this returns a clone, and detaches the
 * first tile from it with a write. That write copies the first tile, which is shrunk beforehand to
 * make it cheap. */
static GeglTile *
tile_new_in_page (Page *page, gsize size)
{
  Clones *clones = g_new (Clones, 1);
  guint8 *data = page->memory + page->used;

  g_atomic_int_inc (&page->references);
  *clones = (Clones){ page, gegl_tile_new_bare () };
  gegl_tile_set_data_full (clones->first, data, (int)size, clones_free, clones);

  GeglTile *clone = gegl_tile_dup (clones->first);

  gegl_tile_set_data_full (clones->first, data, SHRUNK_SIZE, clones_free, clones);
  gegl_tile_lock (clones->first);
  gegl_tile_unlock (clones->first);
  return clone;
}

GeglTile *
ggpu_tile_pool_take (gsize size)
{
  static GPrivate current = G_PRIVATE_INIT (page_unref);
  Page *page = g_private_get (&current);

  if (size > HUGE_PAGE_SIZE)
    return NULL;
  if (!page || page->used + size > HUGE_PAGE_SIZE)
    {
      page = page_new ();
      if (!page)
        return NULL;
      g_private_replace (&current, page);
    }

  GeglTile *tile = tile_new_in_page (page, size);

  page->used += (size + TILE_ALIGNMENT - 1) / TILE_ALIGNMENT * TILE_ALIGNMENT;
  return tile;
}
