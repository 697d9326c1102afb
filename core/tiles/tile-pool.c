#include "tiles/tile-pool.h"

#include "tiles/pages.h"

enum
{
  MOST_EMPTY_PAGES = 256,
  TILE_ALIGNMENT = 64,
  SHRUNK_SIZE = 56, /* Unlike any real tile's, so GEGL caches no memory of this size. */
};

/* A huge page, cut into slots for tiles of one size. */
typedef struct
{
  GList link; /* In `open_pages` or `empty_pages`, or in neither while it is full. */
  guint8 *memory;
  gsize slot_size;
  guint n_slots;
  GArray *free_slots; /* Their offsets, the next one last. */

  /* The only thread that cuts from a new page: several would each fault it in, and clear it. */
  const GThread *owner;

  gboolean is_recent;  /* Used since the last trim. */
  gboolean is_trimmed; /* Its free slots hold no memory. */
  gboolean is_split;   /* It was trimmed once, and is no longer huge. */
} Page;

/* Both queues have the latest page first. */
static GMutex mutex;
static GQueue open_pages;
static GQueue empty_pages;
static gboolean is_trimming;

static void
page_free (Page *page)
{
  ggpu_page_free (page->memory);
  g_array_unref (page->free_slots);
  g_free (page);
}

/* Returns whether the page needs another visit. */
static gboolean
page_trim (Page *page)
{
  if (page->is_recent)
    {
      page->is_recent = FALSE;
      return TRUE;
    }
  if (page->free_slots->len == page->n_slots)
    {
      g_queue_unlink (&empty_pages, &page->link);
      page_free (page);
      return FALSE;
    }
  for (guint i = 0; i < page->free_slots->len && !page->is_trimmed; i++)
    ggpu_page_discard (page->memory, g_array_index (page->free_slots, guint, i), page->slot_size);
  page->is_trimmed = page->is_split = TRUE;
  page->owner = NULL;
  return FALSE;
}

static gboolean
pages_trim (const GQueue *pages)
{
  gboolean is_unfinished = FALSE;

  for (GList *link = pages->head, *next; link; link = next)
    {
      next = link->next;
      is_unfinished |= page_trim (link->data);
    }
  return is_unfinished;
}

/* A thread, because a host may have no main loop, and may never call us again. */
static gpointer
pool_trim (gpointer unused)
{
  for (gboolean goes_on = TRUE; goes_on;)
    {
      g_usleep (G_USEC_PER_SEC);
      g_mutex_lock (&mutex);
      goes_on = pages_trim (&empty_pages);
      goes_on |= pages_trim (&open_pages);
      is_trimming = goes_on;
      g_mutex_unlock (&mutex);
    }
  return NULL;
}

static void
pool_trim_later (void)
{
  GThread *thread = is_trimming ? NULL : g_thread_try_new ("gegl-gpu-trim", pool_trim, NULL, NULL);

  if (thread)
    {
      is_trimming = TRUE;
      g_thread_unref (thread);
    }
}

static Page *
page_new (void)
{
  guint8 *memory = ggpu_page_allocate ();
  if (!memory)
    return NULL;

  Page *page = g_new (Page, 1);
  *page = (Page){ { page }, memory, .free_slots = g_array_new (FALSE, FALSE, sizeof (guint)) };
  return page;
}

/* An open page for this thread, or NULL. Gaps between live tiles are filled first. */
static Page *
page_find (gsize slot_size)
{
  for (GList *link = open_pages.head; link; link = link->next)
    {
      Page *page = link->data;

      if (page->slot_size == slot_size && (!page->owner || page->owner == g_thread_self ()))
        return page;
    }

  Page *page = empty_pages.head ? g_queue_pop_head_link (&empty_pages)->data : page_new ();
  if (!page)
    return NULL;

  page->slot_size = slot_size;
  page->n_slots = GGPU_PAGE_SIZE / slot_size;
  page->owner = g_thread_self ();
  g_array_set_size (page->free_slots, page->n_slots);
  for (guint i = 0; i < page->n_slots; i++)
    g_array_index (page->free_slots, guint, i) = (page->n_slots - 1 - i) * slot_size;
  g_queue_push_head_link (&open_pages, &page->link);
  return page;
}

/* A slot in use, which the clones of one tile share. */
typedef struct
{
  Page *page;
  guint offset;
  GeglTile *first;
} Slot;

static gboolean
slot_take (Slot *slot, gsize size)
{
  Page *page = page_find ((size + TILE_ALIGNMENT - 1) / TILE_ALIGNMENT * TILE_ALIGNMENT);
  if (!page)
    return FALSE;

  guint n_left = page->free_slots->len - 1;

  *slot = (Slot){ page, g_array_index (page->free_slots, guint, n_left) };
  g_array_set_size (page->free_slots, n_left);
  page->is_recent = TRUE;
  if (n_left == 0)
    g_queue_unlink (&open_pages, &page->link);
  return TRUE;
}

static void
slot_free (gpointer data)
{
  g_autofree Slot *slot = data;
  Page *page = slot->page;

  gegl_tile_unref (slot->first);
  g_mutex_lock (&mutex);
  if (page->free_slots->len > 0)
    g_queue_unlink (&open_pages, &page->link);
  g_array_append_val (page->free_slots, slot->offset);
  page->owner = NULL;
  page->is_recent = TRUE;
  page->is_trimmed = FALSE;
  if (page->free_slots->len < page->n_slots)
    g_queue_push_head_link (&open_pages, &page->link);
  else if (!page->is_split && empty_pages.length < MOST_EMPTY_PAGES)
    g_queue_push_head_link (&empty_pages, &page->link);
  else
    page_free (page);
  pool_trim_later ();
  g_mutex_unlock (&mutex);
}

/* Since GEGL 0.4.44, a bare tile keeps the count of its clones inside itself. It must therefore
 * outlive them all, without being counted among them. So this returns a clone, and detaches the
 * first tile from it with a write. That write copies the first tile, which is shrunk beforehand to
 * make it cheap. */
static GeglTile *
tile_new_in_slot (const Slot *taken, gsize size)
{
  Slot *slot = g_new (Slot, 1);
  guint8 *data = taken->page->memory + taken->offset;

  *slot = (Slot){ taken->page, taken->offset, gegl_tile_new_bare () };
  gegl_tile_set_data_full (slot->first, data, (int)size, slot_free, slot);

  GeglTile *clone = gegl_tile_dup (slot->first);

  gegl_tile_set_data_full (slot->first, data, SHRUNK_SIZE, slot_free, slot);
  gegl_tile_lock (slot->first);
  gegl_tile_unlock (slot->first);
  return clone;
}

int
ggpu_tile_pool_take (gsize size, int n, GeglTile **tiles)
{
  g_autofree Slot *slots = g_new (Slot, n);
  int n_taken = 0;

  if (n == 0 || size > GGPU_PAGE_SIZE)
    return 0;
  g_mutex_lock (&mutex);
  while (n_taken < n && slot_take (&slots[n_taken], size))
    n_taken++;
  g_mutex_unlock (&mutex);
  for (int i = 0; i < n_taken; i++)
    tiles[i] = tile_new_in_slot (&slots[i], size);
  return n_taken;
}
