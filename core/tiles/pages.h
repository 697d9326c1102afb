/* Huge pages from the system, or plain memory where it has none. Not thread-safe. */
#pragma once

#include <glib.h>

enum
{
  GGPU_PAGE_SIZE = 2 << 20
};

/* NULL if memory has run out. */
guint8 *ggpu_page_allocate (void);
void ggpu_page_free (guint8 *page);

/* Gives the memory behind part of a page back, where the system allows that. The part stays usable,
 * with undefined bytes, but the page is no longer huge. */
void ggpu_page_discard (guint8 *page, gsize offset, gsize size);
