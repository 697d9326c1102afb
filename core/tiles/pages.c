#include "tiles/pages.h"

#ifdef G_OS_UNIX
#include <sys/mman.h>
#include <unistd.h>
#endif

#ifdef MADV_HUGEPAGE
/* Each change to the mappings stalls the page faults of all other threads, so pages are mapped
 * several at a time: half as many as are in use, lest they take the address space of a process that
 * has little. */
enum
{
  LEAST_MAPPED_AT_ONCE = 4,
  MOST_MAPPED_AT_ONCE = 64,
};

static gsize n_used;
static gsize n_spare;
static guint8 *spare;

static void
spare_map (gsize n_pages)
{
  gsize size = n_pages * GGPU_PAGE_SIZE;
  guint8 *start = mmap (NULL, size + GGPU_PAGE_SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

  if (start == MAP_FAILED)
    return;

  gsize before = GGPU_PAGE_SIZE - (guintptr)start % GGPU_PAGE_SIZE;

  spare = start + before;
  n_spare = n_pages;
  munmap (start, before);
  if (before < GGPU_PAGE_SIZE)
    munmap (spare + size, GGPU_PAGE_SIZE - before);
  madvise (spare, size, MADV_HUGEPAGE);
}

guint8 *
ggpu_page_allocate (void)
{
  if (n_spare == 0)
    spare_map (CLAMP (n_used / 2, LEAST_MAPPED_AT_ONCE, MOST_MAPPED_AT_ONCE));
  if (n_spare == 0)
    return NULL;
  n_used++;
  return spare + --n_spare * GGPU_PAGE_SIZE;
}

void
ggpu_page_free (guint8 *page)
{
  munmap (page, GGPU_PAGE_SIZE);
  if (--n_used == 0 && n_spare > 0)
    {
      munmap (spare, n_spare * GGPU_PAGE_SIZE);
      n_spare = 0;
    }
}

void
ggpu_page_discard (guint8 *page, gsize offset, gsize size)
{
  gsize unit = sysconf (_SC_PAGESIZE);
  gsize start = (offset + unit - 1) / unit * unit;
  gsize end = (offset + size) / unit * unit;

  if (start >= end)
    return;

  /* Else the system would fill the gap again, to make the page whole. */
  madvise (page, GGPU_PAGE_SIZE, MADV_NOHUGEPAGE);
  madvise (page + start, end - start, MADV_DONTNEED);
}
#elif defined(G_OS_WIN32)
#include <windows.h>

/* Windows keeps its large pages for privileged programs. These at least start at a cache line, as
 * streaming stores need. */
guint8 *
ggpu_page_allocate (void)
{
  return VirtualAlloc (NULL, GGPU_PAGE_SIZE, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void
ggpu_page_free (guint8 *page)
{
  VirtualFree (page, 0, MEM_RELEASE);
}

void
ggpu_page_discard (guint8 *page, gsize offset, gsize size)
{
  const gsize unit = 4096;
  gsize start = (offset + unit - 1) / unit * unit;
  gsize end = (offset + size) / unit * unit;

  if (start < end)
    VirtualAlloc (page + start, end - start, MEM_RESET, PAGE_READWRITE);
}
#else
#include <gegl.h>

guint8 *
ggpu_page_allocate (void)
{
  return gegl_try_malloc (GGPU_PAGE_SIZE);
}

void
ggpu_page_free (guint8 *page)
{
  gegl_free (page);
}

void
ggpu_page_discard (guint8 *page, gsize offset, gsize size)
{
}
#endif
