#include "matrix-io/jpeg.h"

enum
{
  BASELINE_FRAME = 0xc0,
  PROGRESSIVE_FRAME = 0xc2,
  HUFFMAN_TABLES = 0xc4,
  FIRST_RESTART = 0xd0,
  LAST_RESTART = 0xd7,
  END_OF_IMAGE = 0xd9,
  SCAN = 0xda,
  QUANTIZATION_TABLES = 0xdb,
  RESTART_INTERVAL = 0xdd,
  FIRST_APPLICATION = 0xe0,
  LAST_APPLICATION = 0xef,
  COMMENT = 0xfe,

  LARGEST_SIDE = 65500
};

typedef struct
{
  const guchar *components; /* Three bytes each; NULL before the frame. */
  int n_components;
  gboolean progressive;
  guint quantization_tables; /* A bit for each that is defined. */
  guint huffman_tables;      /* The same; DC in the low four and AC above. */
  int scans;
} Jpeg;

static int
load_16 (const guchar *bytes)
{
  return bytes[0] << 8 | bytes[1];
}

/* The first component must have the most samples, as in every usual file. */
static gboolean
read_frame (Jpeg *jpeg, const guchar *body, int size)
{
  if (jpeg->components || size < 9 || body[0] != 8 || size != 6 + 3 * body[5])
    return FALSE;
  for (int i = 1; i <= 3; i += 2)
    if (load_16 (body + i) < 1 || load_16 (body + i) > LARGEST_SIDE)
      return FALSE;

  jpeg->components = body + 6;
  jpeg->n_components = body[5];

  int across = body[7] >> 4;
  int down = body[7] & 15;
  int blocks = across * down;

  for (int i = 1; i < jpeg->n_components; i++)
    {
      int x = body[7 + 3 * i] >> 4;
      int y = body[7 + 3 * i] & 15;

      if (x == 0 || y == 0 || across % x != 0 || down % y != 0)
        return FALSE;
      blocks += x * y;
    }
  return across >= 1 && across <= 4 && down >= 1 && down <= 4 && blocks <= 10
         && jpeg->n_components <= 4 && jpeg->n_components != 2;
}

static gboolean
read_quantization_tables (Jpeg *jpeg, const guchar *body, int size)
{
  int at = 0;

  for (; at < size && (body[at] & 15) < 4; at += body[at] >> 4 ? 129 : 65)
    jpeg->quantization_tables |= 1U << (body[at] & 15);
  return at == size;
}

static gboolean
read_huffman_tables (Jpeg *jpeg, const guchar *body, int size)
{
  while (size > 16 && (body[0] & ~0x13) == 0)
    {
      int symbols = 0;
      int code_space = 0;

      for (int bits = 1; bits <= 16; bits++)
        {
          symbols += body[bits];
          code_space += body[bits] << (16 - bits);
        }
      if (symbols > 256 || symbols > size - 17 || code_space >= 1 << 16)
        return FALSE;
      for (int i = 0; i < symbols; i++)
        if (body[0] < 0x10 && body[17 + i] > 15)
          return FALSE;
      jpeg->huffman_tables |= 1U << (body[0] >> 2 | (body[0] & 3));
      body += 17 + symbols;
      size -= 17 + symbols;
    }
  return size == 0;
}

static gboolean
progression_is_sound (const guchar *fields, int components)
{
  int first = fields[0];
  int last = fields[1];
  int high = fields[2] >> 4;
  int low = fields[2] & 15;

  if (first == 0 ? last != 0 : first > last || last > 63 || components != 1)
    return FALSE;
  return low <= 13 && (high == 0 || low == high - 1);
}

static gboolean
has_bit (guint bits, int index)
{
  return index < 4 && bits >> index & 1;
}

static gboolean
read_scan (Jpeg *jpeg, const guchar *body, int size)
{
  if (!jpeg->components || size < 6 || size != 4 + 2 * body[0])
    return FALSE;

  const guchar *fields = body + size - 3;
  gboolean uses_dc = !jpeg->progressive || (fields[0] == 0 && fields[2] < 0x10);
  gboolean uses_ac = !jpeg->progressive || fields[0] > 0;
  int component = 0;

  for (const guchar *entry = body + 1; entry < fields; entry += 2, component++)
    {
      while (component < jpeg->n_components && jpeg->components[3 * component] != entry[0])
        component++;
      if (component >= jpeg->n_components
          || !has_bit (jpeg->quantization_tables, jpeg->components[3 * component + 2])
          || (uses_dc && !has_bit (jpeg->huffman_tables, entry[1] >> 4))
          || (uses_ac && !has_bit (jpeg->huffman_tables >> 4, entry[1] & 15)))
        return FALSE;
    }
  if (jpeg->progressive)
    {
      jpeg->scans++;
      return progression_is_sound (fields, body[0]);
    }
  return jpeg->scans++ == 0 || body[0] < jpeg->n_components;
}

static gboolean
read_segment (Jpeg *jpeg, int marker, const guchar *body, int size)
{
  if (marker >= BASELINE_FRAME && marker <= PROGRESSIVE_FRAME)
    {
      jpeg->progressive = marker == PROGRESSIVE_FRAME;
      return read_frame (jpeg, body, size);
    }
  switch (marker)
    {
    case HUFFMAN_TABLES:
      return read_huffman_tables (jpeg, body, size);
    case QUANTIZATION_TABLES:
      return read_quantization_tables (jpeg, body, size);
    case SCAN:
      return read_scan (jpeg, body, size);
    case RESTART_INTERVAL:
      return size == 2;
    default:
      return marker == COMMENT || (marker >= FIRST_APPLICATION && marker <= LAST_APPLICATION);
    }
}

gboolean
ggpu_jpeg_is_sound (const guchar *bytes, gsize length)
{
  Jpeg jpeg = { 0 };

  for (gsize at = 2; at + 2 <= length;)
    {
      int marker = bytes[at + 1];

      if (bytes[at] != 0xff || marker == 0 || marker == 0xff
          || (marker >= FIRST_RESTART && marker <= LAST_RESTART))
        {
          at++;
          continue;
        }
      if (marker == END_OF_IMAGE)
        return jpeg.scans > 0;

      int size = at + 4 <= length ? load_16 (bytes + at + 2) - 2 : -1;

      if (size < 0 || (gsize)size > length - at - 4
          || !read_segment (&jpeg, marker, bytes + at + 4, size))
        return FALSE;
      at += 4 + size;
    }
  return FALSE;
}
