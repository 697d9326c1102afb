/* GEGL's TIFF loader takes the first page, takes signed numbers for unsigned ones, and passes over
 * further channels. So a file's directories are checked first. */
#include "matrix-io/array.h"
#include "matrix-io/formats.h"
#include "util/error.h"

#include <glib/gi18n-lib.h>

enum
{
  TAG_SUBFILE_TYPE = 254,
  TAG_BITS = 258,
  TAG_PHOTOMETRIC = 262,
  TAG_STRIP_OFFSETS = 273,
  TAG_ORIENTATION = 274,
  TAG_SAMPLES = 277,
  TAG_STRIP_SIZES = 279,
  TAG_TILE_OFFSETS = 324,
  TAG_TILE_SIZES = 325,
  TAG_SAMPLE_FORMAT = 339,
  TAG_DEPTH = 32997,

  SUBFILE_THUMBNAIL = 1,
  PHOTOMETRIC_RGB = 2,
  PHOTOMETRIC_PALETTE = 3,
  PHOTOMETRIC_CMYK = 5,
  PHOTOMETRIC_YCBCR = 6,
  PHOTOMETRIC_LAB = 8,
  FORMAT_UNSIGNED = 1,
  FORMAT_SIGNED = 2,
  FORMAT_FLOAT = 3,

  MOST_DIRECTORIES = 10000,
  MOST_ENTRIES = 1000,
};

typedef struct
{
  const char *bytes;
  gsize length;
  int word; /* The size of an offset: 4, or 8 in BigTIFF. */
  guint64 directory;
  gboolean is_damaged;
} Tiff;

/* A tag's values. */
typedef struct
{
  guint64 offset;
  guint64 count;
  int size;
} Field;

static guint64
tiff_load (Tiff *tiff, guint64 offset, int size)
{
  tiff->is_damaged |= offset > tiff->length || tiff->length - offset < (guint64)size;
  return tiff->is_damaged ? 0 : ggpu_bits_load (tiff->bytes + offset, size, tiff->bytes[0] == 'M');
}

/* The place of the directory's entry for `tag`, or without one, of the next directory's offset. */
static guint64
tiff_find_entry (Tiff *tiff, int tag, gboolean *is_found)
{
  int count_size = tiff->word == 4 ? 2 : 8;
  guint64 left = tiff_load (tiff, tiff->directory, count_size);
  guint64 entry = tiff->directory + count_size;

  tiff->is_damaged |= left > MOST_ENTRIES;
  for (; !tiff->is_damaged && left > 0 && (int)tiff_load (tiff, entry, 2) != tag; left--)
    entry += 4 + 2 * tiff->word;
  *is_found = left > 0;
  return entry;
}

static Field
tiff_field (Tiff *tiff, int tag)
{
  gboolean is_found;
  guint64 entry = tiff_find_entry (tiff, tag, &is_found);

  if (!is_found)
    return (Field){ 0 };

  guint64 type = tiff_load (tiff, entry + 2, 2);
  Field field = { entry + 4 + tiff->word, tiff_load (tiff, entry + 4, tiff->word),
                  type == 1   ? 1
                  : type == 3 ? 2
                  : type == 4 ? 4
                              : 8 };

  if (field.count > (guint64)(tiff->word / field.size))
    field.offset = tiff_load (tiff, field.offset, tiff->word);
  return field;
}

static guint64
tiff_number (Tiff *tiff, int tag, guint64 absent)
{
  Field field = tiff_field (tiff, tag);

  return field.count > 0 ? tiff_load (tiff, field.offset, field.size) : absent;
}

static void
tiff_check_extent (Tiff *tiff, int offsets_tag, int sizes_tag)
{
  Field offsets = tiff_field (tiff, offsets_tag);
  Field sizes = tiff_field (tiff, sizes_tag);

  tiff->is_damaged |= offsets.count != sizes.count;
  for (guint64 i = 0; i < offsets.count && !tiff->is_damaged; i++)
    {
      guint64 offset = tiff_load (tiff, offsets.offset + i * offsets.size, offsets.size);
      guint64 size = tiff_load (tiff, sizes.offset + i * sizes.size, sizes.size);

      tiff->is_damaged |= size == 0 || offset > tiff->length || size > tiff->length - offset;
    }
}

/* From the current directory on, without thumbnails. */
static int
tiff_count_pages (Tiff *tiff)
{
  int pages = 0;
  gboolean is_found;

  for (int i = 0; tiff->directory != 0 && i < MOST_DIRECTORIES; i++)
    {
      if (i == 0 || !(tiff_number (tiff, TAG_SUBFILE_TYPE, 0) & SUBFILE_THUMBNAIL))
        pages += (int)MIN (tiff_number (tiff, TAG_DEPTH, 1), MOST_DIRECTORIES);
      tiff->directory = tiff_load (tiff, tiff_find_entry (tiff, -1, &is_found), tiff->word);
    }
  return pages;
}

/* Of the colour models that the loader reads; otherwise 0. */
static guint64
count_channels (guint64 photometric)
{
  if (photometric == PHOTOMETRIC_CMYK)
    return 4;
  if (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_YCBCR
      || photometric == PHOTOMETRIC_LAB)
    return 3;
  return photometric <= PHOTOMETRIC_PALETTE;
}

/* Upright, and with at most an alpha besides the colour. */
static gboolean
tiff_is_usual (Tiff *tiff)
{
  guint64 channels = count_channels (tiff_number (tiff, TAG_PHOTOMETRIC, 1));
  guint64 samples = tiff_number (tiff, TAG_SAMPLES, 1);
  guint64 format = tiff_number (tiff, TAG_SAMPLE_FORMAT, FORMAT_UNSIGNED);
  guint64 bits = tiff_number (tiff, TAG_BITS, 1);

  return channels > 0 && (samples == channels || samples == channels + 1)
         && (bits & (bits - 1)) == 0
         && (format == FORMAT_FLOAT ? bits >= 16 : format == FORMAT_UNSIGNED && bits <= 32)
         && tiff_number (tiff, TAG_ORIENTATION, 1) == 1;
}

gboolean
ggpu_tiff_check (const char *bytes, gsize length, GError **error)
{
  Tiff tiff = { bytes, length };

  tiff.word = tiff_load (&tiff, 2, 2) == '+' ? 8 : 4;
  tiff.directory = tiff_load (&tiff, tiff.word, tiff.word);
  tiff_check_extent (&tiff, TAG_STRIP_OFFSETS, TAG_STRIP_SIZES);
  tiff_check_extent (&tiff, TAG_TILE_OFFSETS, TAG_TILE_SIZES);

  gboolean is_signed = tiff_number (&tiff, TAG_SAMPLE_FORMAT, 0) == FORMAT_SIGNED;
  gboolean is_usual = tiff_is_usual (&tiff);
  int pages = tiff_count_pages (&tiff);

  if (tiff.is_damaged)
    return ggpu_fail (error, _ ("the TIFF file is damaged or cut short"));
  if (pages > 1)
    return ggpu_fail (error, _ ("the TIFF file has %d pages; save the one to use by itself"),
                      pages);
  if (is_signed)
    return ggpu_fail (error, _ ("the TIFF file holds signed integers; save it as float"));
  return is_usual
         || ggpu_fail (error, _ ("this kind of TIFF file can't be read; save it as plain grey, in "
                                 "8 or 16 bits or as float"));
}
