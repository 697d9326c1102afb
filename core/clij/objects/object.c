#include "clij/objects/object.h"

#include "util/error.h"

#include <string.h>

#define ASSERT_SAME_CODE(public, own) \
  G_STATIC_ASSERT ((int)GEGL_GPU_ERROR_##public == (int)GGPU_ERROR_##own)

ASSERT_SAME_CODE (INVALID, SETTINGS);
ASSERT_SAME_CODE (MEMORY, MEMORY);
ASSERT_SAME_CODE (UNSUPPORTED, UNSUPPORTED);
ASSERT_SAME_CODE (NO_DEVICE, NO_DEVICE);
ASSERT_SAME_CODE (BUILD, BUILD);
ASSERT_SAME_CODE (DEVICE, DEVICE);

enum
{
  MOST_STRUCT_SIZE = 4096
};

GQuark
gegl_gpu_error_quark (void)
{
  return GGPU_ERROR;
}

gpointer
ggpu_object_new (gsize size, GDestroyNotify clear)
{
  GgpuObject *object = g_atomic_rc_box_alloc0 (size);

  object->clear = clear;
  return object;
}

gpointer
gegl_gpu_ref (gpointer object)
{
  return object ? g_atomic_rc_box_acquire (object) : NULL;
}

void
gegl_gpu_unref (gpointer object)
{
  if (object)
    g_atomic_rc_box_release_full (object, ((GgpuObject *)object)->clear);
}

gboolean
ggpu_struct_adopt (gpointer ours, gsize size, gconstpointer theirs, const char *name,
                   GError **error)
{
  const gsize their_size = *(const gsize *)theirs;

  if (their_size < sizeof (gsize) || their_size > MOST_STRUCT_SIZE)
    return ggpu_fail (error, "struct_size must be set to sizeof (%s)", name);

  for (gsize i = size; i < their_size; i++)
    if (((const guint8 *)theirs)[i])
      return ggpu_fail_with (error, GGPU_ERROR_UNSUPPORTED,
                             "This %s has a field set that gegl-gpu " GGPU_VERSION " doesn't know",
                             name);

  memset (ours, 0, size);
  memcpy (ours, theirs, MIN (size, their_size));
  *(gsize *)ours = size;
  return TRUE;
}
