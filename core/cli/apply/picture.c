#include "cli/apply/picture.h"

#include "cli/apply/report.h"
#include "util/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static const GgpuFormat *const formats[] = {
  &ggpu_format_jpeg, &ggpu_format_png, &ggpu_format_tiff, &ggpu_format_webp, &ggpu_format_fits,
};

const GgpuFormat *
ggpu_format_for_name (const char *path)
{
  const char *dot = strrchr (path, '.');

  for (gsize i = 0; dot && i < G_N_ELEMENTS (formats); i++)
    for (const char *const *suffix = formats[i]->suffixes; *suffix; suffix++)
      if (g_ascii_strcasecmp (dot + 1, *suffix) == 0)
        return formats[i];
  return NULL;
}

static gboolean
picture_identify (GgpuPicture *picture, GError **error)
{
  char start[16] = "";
  GStatBuf status;

  if (g_stat (picture->path, &status) != 0)
    return ggpu_fail (error, "%s", g_strerror (errno));
  if (!S_ISREG (status.st_mode))
    return ggpu_fail (error, "it is not a plain file");

  FILE *file = g_fopen (picture->path, "rb");

  if (!file)
    return ggpu_fail (error, "%s", g_strerror (errno));

  gsize length = fread (start, 1, sizeof start - 1, file);

  (void)fclose (file);
  picture->size = status.st_size;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    for (const char *const *signature = formats[i]->signatures; *signature; signature++)
      if (g_str_has_prefix (start, *signature))
        picture->format = formats[i];
  return picture->format
         || ggpu_fail (error, length ? "it is not a " GGPU_FORMAT_NAMES " file" : "it is empty");
}

GgpuPicture *
ggpu_picture_open (const char *path, GError **error)
{
  g_autoptr (GgpuPicture) picture = g_new0 (GgpuPicture, 1);

  picture->path = g_strdup (path);
  picture->pages = g_array_new (FALSE, FALSE, sizeof (GgpuPage));
  picture->own_metadata = g_ptr_array_new ();
  if (!picture_identify (picture, error) || !picture->format->open (picture, error))
    return NULL;
  return g_steal_pointer (&picture);
}

void
ggpu_picture_close (GgpuPicture *picture)
{
  if (picture->state)
    picture->format->state_free (picture->state);
  g_ptr_array_unref (picture->own_metadata);
  g_array_unref (picture->pages);
  g_free (picture->path);
  g_free (picture);
}

void
ggpu_picture_holds (GgpuPicture *picture, const char *metadata)
{
  if (!g_ptr_array_find (picture->own_metadata, metadata, NULL))
    g_ptr_array_add (picture->own_metadata, (gpointer)metadata);
}

gboolean
ggpu_pages_are_alike (const GgpuPage *a, const GgpuPage *b)
{
  return gegl_rectangle_equal (&a->bounds, &b->bounds) && a->samples.type == b->samples.type
         && ggpu_page_channels (a) == ggpu_page_channels (b);
}

gboolean
ggpu_page_has (const GgpuPage *page, const char *field)
{
  return page->header && vips_image_get_typeof (page->header, field);
}

const void *
ggpu_page_blob (const GgpuPage *page, const char *field, gsize *size)
{
  const void *data = NULL;

  if (ggpu_page_has (page, field))
    vips_image_get_blob (page->header, field, &data, size);
  return data;
}

void
ggpu_writing_drop (const GgpuWriting *writing, const char *what)
{
  ggpu_report_note (writing->source->path, "the output drops %s", what);
}
