#include "native/scratch.h"

#ifdef G_OS_UNIX
#include <sys/mman.h>
#endif

enum
{
  HUGE_PAGE = 2 << 20,
  MOST_BYTES = 240 << 20,
  MOST_IDLE_BYTES = 96 << 20,
};

typedef struct
{
  guint8 *memory;
  guint8 *aligned;
  gsize size;
} Slot;

/* The nth ggpu_scratch_take() since a rewind gets the nth slot. All blocks ask for the same sizes
 * in the same order, so slots are reused. */
struct GgpuScratch
{
  GArray *slots;
  guint n_taken;
  gsize size;
  gboolean failed;
};

/* Fresh pages cost more than a small request's work, so some are kept between requests. */
static GMutex idle_mutex;
static GSList *idle;
static gsize idle_bytes;

static gsize
slot_alignment (gsize size)
{
  return size >= HUGE_PAGE ? HUGE_PAGE : GGPU_SCRATCH_ALIGNMENT;
}

static gsize
slot_extent (gsize size)
{
  return size + GGPU_SCRATCH_SLACK + slot_alignment (size);
}

/* A large slot is mapped: huge pages cost far fewer faults, and malloc would hoard it once freed.
 */
static void
slot_allocate (Slot *slot, gsize size)
{
#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE)
    {
      guint8 *pages = mmap (NULL, slot_extent (size), PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

      slot->memory = pages == MAP_FAILED ? NULL : pages;
    }
  else
#endif
    slot->memory = g_try_malloc (slot_extent (size));
  if (!slot->memory)
    return;
  slot->aligned = slot->memory + (-(guintptr)slot->memory & (slot_alignment (size) - 1));
  slot->size = size;
#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE)
    madvise (slot->aligned, size / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

static void
slot_clear (gpointer data)
{
  Slot *slot = data;

#ifdef MADV_HUGEPAGE
  if (slot->size >= HUGE_PAGE)
    munmap (slot->memory, slot_extent (slot->size));
  else
#endif
    g_free (slot->memory);
  *slot = (Slot){ 0 };
}

static void
scratch_free (gpointer data)
{
  GgpuScratch *scratch = data;

  g_array_unref (scratch->slots);
  g_free (scratch);
}

void
ggpu_scratch_make_room (gsize size)
{
  GSList *unwanted = NULL;

  g_mutex_lock (&idle_mutex);
  if (size + idle_bytes > MOST_BYTES)
    {
      unwanted = g_steal_pointer (&idle);
      idle_bytes = 0;
    }
  g_mutex_unlock (&idle_mutex);
  g_slist_free_full (unwanted, scratch_free);
}

GgpuScratch *
ggpu_scratch_acquire (void)
{
  GgpuScratch *scratch = NULL;

  g_mutex_lock (&idle_mutex);
  if (idle)
    {
      scratch = idle->data;
      idle = g_slist_delete_link (idle, idle);
      idle_bytes -= scratch->size;
    }
  g_mutex_unlock (&idle_mutex);
  if (!scratch)
    {
      scratch = g_new0 (GgpuScratch, 1);
      scratch->slots = g_array_new (FALSE, TRUE, sizeof (Slot));
      g_array_set_clear_func (scratch->slots, slot_clear);
    }
  return scratch;
}

void
ggpu_scratch_release (GgpuScratch *scratch)
{
  scratch->n_taken = 0;
  g_mutex_lock (&idle_mutex);

  gboolean kept = !scratch->failed && idle_bytes + scratch->size <= MOST_IDLE_BYTES;

  if (kept)
    {
      idle = g_slist_prepend (idle, scratch);
      idle_bytes += scratch->size;
    }
  g_mutex_unlock (&idle_mutex);
  if (!kept)
    scratch_free (scratch);
}

gpointer
ggpu_scratch_take (GgpuScratch *scratch, gsize size)
{
  if (scratch->n_taken == scratch->slots->len)
    g_array_set_size (scratch->slots, scratch->n_taken + 1);

  Slot *slot = &g_array_index (scratch->slots, Slot, scratch->n_taken++);

  if (!slot->memory || slot->size < size)
    {
      scratch->size -= slot->size;
      slot_clear (slot);
      slot_allocate (slot, size);
      scratch->size += slot->size;
      scratch->failed |= !slot->memory;
    }
  return slot->aligned;
}

gboolean
ggpu_scratch_failed (const GgpuScratch *scratch)
{
  return scratch->failed;
}

guint
ggpu_scratch_mark (const GgpuScratch *scratch)
{
  return scratch->n_taken;
}

void
ggpu_scratch_rewind (GgpuScratch *scratch, guint mark)
{
  scratch->n_taken = mark;
}
