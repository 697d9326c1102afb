#include "cl/cache.h"

#include <glib/gstdio.h>
#include <string.h>
#include <utime.h>

/* A file is the SHA-256 of its key and its binary, in hexadecimal, and then the binary. */
enum
{
  DIGEST_LENGTH = 64
};

typedef struct
{
  char *path;
  gint64 used;
  gint64 size;
} Entry;

char *
ggpu_cache_key (const GgpuDevice *device, const char *source, const char *options)
{
  g_autofree char *all = g_strjoin ("\n", device->platform, device->platform_version, device->name,
                                    device->version, device->driver_version, options, source, NULL);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

static char *
cache_path (const char *name)
{
  return g_build_filename (g_get_user_cache_dir (), "gegl-gpu", name, NULL);
}

static char *
binary_digest (const char *key, const guint8 *binary, gsize size)
{
  return g_compute_hmac_for_data (G_CHECKSUM_SHA256, (const guchar *)key, strlen (key), binary,
                                  size);
}

GBytes *
ggpu_cache_load (const char *key)
{
  g_autofree char *path = cache_path (key);
  g_autofree char *contents = NULL;
  gsize size;

  if (!g_file_test (path, G_FILE_TEST_IS_REGULAR)
      || !g_file_get_contents (path, &contents, &size, NULL) || size <= DIGEST_LENGTH)
    return NULL;

  const guint8 *binary = (guint8 *)contents + DIGEST_LENGTH;
  g_autofree char *digest = binary_digest (key, binary, size - DIGEST_LENGTH);

  if (memcmp (digest, contents, DIGEST_LENGTH) != 0)
    return NULL;
  g_utime (path, NULL);
  return g_bytes_new (binary, size - DIGEST_LENGTH);
}

static int
entry_compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 difference = ((const Entry *)b)->used - ((const Entry *)a)->used;

  return (difference > 0) - (difference < 0);
}

static void
cache_trim (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  gint64 total = 0;

  for (const char *name; dir && (name = g_dir_read_name (dir));)
    {
      g_autofree char *path = cache_path (name);
      GStatBuf status;

      if (g_stat (path, &status) == 0)
        g_array_append_vals (
            entries, &(Entry){ g_steal_pointer (&path), status.st_mtime, status.st_size }, 1);
    }
  g_array_sort (entries, entry_compare_newest_first);
  for (guint i = 0; i < entries->len; i++)
    {
      Entry *entry = &g_array_index (entries, Entry, i);

      total += entry->size;
      if (total > GGPU_CACHE_MOST_BYTES)
        g_unlink (entry->path);
      g_free (entry->path);
    }
}

void
ggpu_cache_store (const char *key, const guint8 *binary, gsize size)
{
  g_autofree char *folder = cache_path (NULL);
  g_autofree char *path = cache_path (key);
  g_autofree char *digest = binary_digest (key, binary, size);
  g_autoptr (GString) contents = g_string_new (digest);

  g_string_append_len (contents, (const char *)binary, (gssize)size);
  if (g_mkdir_with_parents (folder, 0700) == 0
      && g_file_set_contents_full (path, contents->str, (gssize)contents->len,
                                   G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL))
    cache_trim (folder);
}
