/* Picture files. A file is a list of pages, whose rows are read or written once, from the top down.
 * Each format supplies the functions that do that, and carries its own metadata over. */
#pragma once

#include "cli/apply/samples.h"

/* Each is its number of channels. */
typedef enum
{
  GGPU_COLOURS_GREY = 1,
  GGPU_COLOURS_RGB = 3,
  GGPU_COLOURS_CMYK = 4,
} GgpuColours;

/* A pixel is its colours, then any alpha, then any extra channels. */
typedef struct
{
  GeglRectangle bounds; /* At 0, 0 unless a filter has made it grow. */
  GgpuColours colours;
  gboolean has_alpha;
  int n_extra;
  GgpuSamples samples;
  gboolean holds_measurements;
  VipsImage *header; /* Borrowed: its profile, EXIF and resolution. May be NULL. */
} GgpuPage;

typedef struct GgpuFormat GgpuFormat;

/* A file that is open for reading. */
typedef struct
{
  const GgpuFormat *format;
  char *path;
  gint64 size;
  GArray *pages;
  GPtrArray *own_metadata; /* Names of what it holds that no other format takes over. */
  guint64 decoder_bytes;   /* For rows decoded ahead, or a decoder that needs the whole picture. */
  gpointer state;          /* The format's. */
} GgpuPicture;

/* A file to write. */
typedef struct
{
  const char *path; /* It doesn't exist yet. */
  const GgpuPicture *source;
  const GgpuPage *pages; /* Made from the first pages of the source. */
  int n_pages;
  int quality;
  gboolean asks_for_float; /* A filter has precision=float. */

  /* Supplies rows, without padding. They count from 0. */
  gboolean (*get_rows) (gpointer data, int page, int y, int n_rows, guint8 *rows, GError **error);
  gpointer data;
} GgpuWriting;

struct GgpuFormat
{
  const char *name;
  const char *suffixes[4];
  const char *signatures[3]; /* How its files can start. */

  /* What it can hold. */
  int most_bits; /* Of unsigned integers; 0 if it has all types. */
  gboolean has_alpha;
  gboolean has_pages;
  int encoder_bytes; /* For each pixel, if the encoder needs the whole picture in memory. */

  gboolean (*open) (GgpuPicture *picture, GError **error);
  gboolean (*read) (GgpuPicture *picture, int page, int y, int n_rows, guint8 *rows,
                    GError **error);
  GDestroyNotify state_free;
  gboolean (*write) (const GgpuWriting *writing, GError **error);
};

extern const GgpuFormat ggpu_format_jpeg, ggpu_format_png, ggpu_format_webp, ggpu_format_tiff,
    ggpu_format_fits;

#define GGPU_FORMAT_NAMES "JPEG, PNG, TIFF, WebP or FITS"
#define GGPU_CANT_WRITE "can't write the output: %s"
#define GGPU_NOTE_EXPANDED "a palette, or fewer than 8 bits, becomes full grey or RGB"
#define GGPU_NOTE_CLIPPED "values beyond the range of the output's integers are clipped"

/* The format that a name's suffix stands for, or NULL. */
const GgpuFormat *ggpu_format_for_name (const char *path);

/* Reads the headers. The file's content decides its format. */
GgpuPicture *ggpu_picture_open (const char *path, GError **error);
void ggpu_picture_close (GgpuPicture *picture);

static inline GgpuPage *
ggpu_picture_page (const GgpuPicture *picture, int page)
{
  return &g_array_index (picture->pages, GgpuPage, page);
}

/* Adds a static text to `own_metadata`, once. */
void ggpu_picture_holds (GgpuPicture *picture, const char *metadata);

static inline int
ggpu_page_channels (const GgpuPage *page)
{
  return (int)page->colours + page->has_alpha + page->n_extra;
}

static inline gsize
ggpu_page_row_size (const GgpuPage *page)
{
  return vips_format_sizeof (page->samples.type) * ggpu_page_channels (page) * page->bounds.width;
}

/* Whether they agree in size, channels and type. */
gboolean ggpu_pages_are_alike (const GgpuPage *a, const GgpuPage *b);

/* Whether the header has one of libvips's fields, such as VIPS_META_EXIF_NAME. */
gboolean ggpu_page_has (const GgpuPage *page, const char *field);

/* The bytes of such a field, or NULL. */
const void *ggpu_page_blob (const GgpuPage *page, const char *field, gsize *size);

/* Tells the user that the output lacks this part of the source. */
void ggpu_writing_drop (const GgpuWriting *writing, const char *what);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuPicture, ggpu_picture_close)
