/* TIFF. libvips decodes the pixels. Tags and writing are left to its own library, libtiff, since it
 * passes on few tags, and can't write pages that differ. */
#pragma once

#include "cli/apply/picture.h"

#include <tiffio.h>

/* An open file. It must stay where it is. */
typedef struct
{
  TIFF *tiff;
  char *problem;        /* libtiff's first error, */
  int problem_errno;    /* and errno at that time. */
  gboolean ignores_tag; /* It has met one of the wrong type or length. */
} GgpuTiff;

gboolean ggpu_tiff_open (GgpuTiff *file, const char *path, const char *mode);
void ggpu_tiff_clear (GgpuTiff *file);

/* A tag of the current page that is one 16-bit number: its default if it is missing, or else 0. */
int ggpu_tiff_short (TIFF *tiff, guint32 tag);

int ggpu_tiff_sample_format (VipsBandFormat type);

/* The current page's description, or "". */
const char *ggpu_tiff_description (TIFF *tiff);

/* Reads the pages that libvips refuses, in their order. It starts as zeros. */
typedef struct
{
  GgpuTiff file;
  int page;
  guint8 *rows; /* A strip, or a row of tiles: from `top` up to but not including `bottom`. */
  int top;
  int bottom;
} GgpuTiffPlain;

/* Leaves `page` alone unless the current one is of that kind. The caller owns its header. */
void ggpu_tiff_describe_plain (TIFF *tiff, GgpuPage *page);

gboolean ggpu_tiff_read_plain (GgpuTiffPlain *reader, const GgpuPicture *picture, int index, int y,
                               int n_rows, guint8 *rows, GError **error);

gboolean ggpu_tiff_write (const GgpuWriting *writing, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuTiff, ggpu_tiff_clear)
