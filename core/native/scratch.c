#include "native/scratch.h"

#ifdef G_OS_UNIX
#include <sys/mman.h>
#endif

enum
{
  HUGE_PAGE = 2 << 20,
  MOST_IDLE_BYTES = 96 << 20,
};

typedef struct
{
  guint8 *memory;
  guint8 *aligned;
  gsize size;
} Slot;

/* The nth call since a rewind gets the nth slot, which suits blocks that all ask alike. */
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

static void
slot_clear (gpointer data)
{
  Slot *slot = data;

  g_free (slot->memory);
  *slot = (Slot){ 0 };
}

static guint8 *
pointer_align (guint8 *pointer, gsize alignment)
{
  return pointer + (-(guintptr)pointer & (alignment - 1));
}

/* A large slot starts with huge pages, which cost far fewer faults. */
static void
slot_allocate (Slot *slot, gsize size)
{
  gsize alignment = size >= HUGE_PAGE ? HUGE_PAGE : GGPU_SCRATCH_ALIGNMENT;
  gsize whole = size + GGPU_SCRATCH_SLACK;

  slot->memory = g_try_malloc (whole + alignment);
  if (!slot->memory)
    return;
  slot->aligned = pointer_align (slot->memory, alignment);
  slot->size = size;
#ifdef MADV_HUGEPAGE
  if (alignment == HUGE_PAGE)
    madvise (slot->aligned, whole / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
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
    {
      g_array_unref (scratch->slots);
      g_free (scratch);
    }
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
