#include "traffic.h"

enum
{
  PIECE_ROWS = 128,
  PIECE_ROW_BYTES = 8192
};

typedef struct
{
  GeglBuffer *input; /* NULL for noise. */
  GeglBuffer *output;
  int next_piece;
} Fill;

/* SplitMix64 */
static guint64
random_next (guint64 *state)
{
  guint64 z = *state += 0x9e3779b97f4a7c15;

  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

/* For multiples of 2^-10 below 1. */
static guint16
half_from_1024ths (guint count)
{
  guint top = g_bit_storage (count) - 1;

  return count ? (top + 5) << 10 | (count << (10 - top) & 1023) : 0;
}

static void
pixels_randomize (void *pixels, const Babl *format, gsize count, guint64 state)
{
  const Babl *type = babl_format_get_type (format, 0);
  gsize values = count * babl_format_get_n_components (format);
  gsize bytes = count * babl_format_get_bytes_per_pixel (format);

  if (type == babl_type ("float"))
    for (gsize i = 0; i < values; i++)
      ((float *)pixels)[i] = (float)(random_next (&state) >> 40) * 0x1p-24F;
  else if (type == babl_type ("half"))
    for (gsize i = 0; i < values; i++)
      ((guint16 *)pixels)[i] = half_from_1024ths (random_next (&state) >> 54);
  else
    for (gsize i = 0; i < (bytes + 7) / 8; i++)
      ((guint64 *)pixels)[i] = random_next (&state);
}

static void
fill_pieces (int thread, int threads, gpointer data)
{
  Fill *fill = data;
  const GeglRectangle *extent = gegl_buffer_get_extent (fill->output);
  const Babl *format = gegl_buffer_get_format (fill->output);
  int width = PIECE_ROW_BYTES / babl_format_get_bytes_per_pixel (format) / 128 * 128;
  int columns = (extent->width + width - 1) / width;
  void *pixels = gegl_scratch_alloc (PIECE_ROWS * PIECE_ROW_BYTES);

  for (;;)
    {
      int piece = g_atomic_int_add (&fill->next_piece, 1);
      GeglRectangle rect
          = { piece % columns * width, piece / columns * PIECE_ROWS, width, PIECE_ROWS };

      if (!gegl_rectangle_intersect (&rect, &rect, extent))
        break;
      if (fill->input)
        gegl_buffer_get (fill->input, &rect, 1, format, pixels, GEGL_AUTO_ROWSTRIDE,
                         GEGL_ABYSS_NONE);
      else
        pixels_randomize (pixels, format, rect.width * rect.height, (guint64)piece << 32);
      gegl_buffer_set (fill->output, &rect, 0, format, pixels, GEGL_AUTO_ROWSTRIDE);
    }
  gegl_scratch_free (pixels);
}

static GeglBuffer *
buffer_new_filled (const GeglRectangle *extent, const Babl *format, GeglBuffer *input)
{
  Fill fill = { .input = input, .output = gegl_buffer_new (extent, format) };

  gegl_parallel_distribute (-1, fill_pieces, &fill);
  return fill.output;
}

GeglBuffer *
bench_buffer_new_random (const GeglRectangle *extent, const Babl *format)
{
  return buffer_new_filled (extent, format, NULL);
}

GeglBuffer *
bench_buffer_new_copy (GeglBuffer *input)
{
  return buffer_new_filled (gegl_buffer_get_extent (input), gegl_buffer_get_format (input), input);
}
