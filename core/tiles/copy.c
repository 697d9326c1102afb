#include "tiles/copy.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>
#elif defined __AARCH64EL__
#include <arm_neon.h>
#endif

enum
{
  CACHE_LINE = 64,
  READ_AHEAD = 4096, /* The processor's own read-ahead stops at each page, and at each tile. */
};

/* An ordinary store first fetches its line from memory, which doubles the traffic. Parts of lines
 * would stream slower than that. */
static gboolean
bytes_can_stream (const guint8 *to, gsize size)
{
  return ((guintptr)to | size) % CACHE_LINE == 0;
}

static inline void
line_stream (guint8 *to, const guint8 *from)
{
#ifdef __SSE2__
#pragma GCC unroll 4
  for (gsize i = 0; i < CACHE_LINE; i += sizeof (__m128i))
    _mm_stream_si128 ((void *)(to + i), _mm_loadu_si128 ((const void *)(from + i)));
#elif defined __AARCH64EL__
  /* This store has no intrinsic. Locks order it like any other, so it needs no flush. */
  for (gsize i = 0; i < CACHE_LINE; i += sizeof (uint8x16x2_t))
    __asm__("stnp %q1, %q2, %0"
            : "=Q"(*(guint8 (*)[sizeof (uint8x16x2_t)]) (to + i))
            : "w"(vld1q_u8 (from + i)), "w"(vld1q_u8 (from + i + sizeof (uint8x16_t))));
#else
  memcpy (to, from, CACHE_LINE);
#endif
}

void
ggpu_bytes_stream (guint8 *to, const guint8 *from, gsize size)
{
  if (!bytes_can_stream (to, size))
    memcpy (to, from, size);
  else
    for (gsize i = 0; i < size; i += CACHE_LINE)
      line_stream (to + i, from + i);
}

void
ggpu_stream_flush (void)
{
#ifdef __SSE2__
  _mm_sfence ();
#endif
}

GgpuView
ggpu_view_part (const GgpuView *view, const GeglRectangle *part, gsize pixel_size)
{
  return (GgpuView){ ggpu_view_pixel (view, part->x, part->y, pixel_size), view->stride, *part };
}

/* Prefetches the row at `later` as it goes. */
static void
row_copy (guint8 *to, const guint8 *from, const guint8 *later, gsize size, gboolean streams)
{
  gsize whole = size / CACHE_LINE * CACHE_LINE;

  streams = streams && bytes_can_stream (to, whole);
  for (gsize i = 0; i < whole; i += CACHE_LINE)
    {
      __builtin_prefetch (later + i, 0, 2);
      if (streams)
        line_stream (to + i, from + i);
      else
        memcpy (to + i, from + i, CACHE_LINE);
    }
  if (whole < size)
    memcpy (to + whole, from + whole, size - whole);
}

void
ggpu_view_copy (const GgpuView *to, const GgpuView *from, gsize pixel_size, gboolean streams)
{
  gsize size = to->rect.width * pixel_size;
  gsize height = to->rect.height;
  gsize ahead = READ_AHEAD / size + 1;

  for (gsize y = 0; y < height; y++)
    row_copy (to->data + y * to->stride, from->data + y * from->stride,
              from->data + MIN (y + ahead, height - 1) * from->stride, size, streams);
}
