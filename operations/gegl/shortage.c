#include "gegl/shortage.h"

#include "gegl/neighbours.h"

enum
{
  MOST_RETRIES = 8,
  CACHE_MARGIN = 16, /* GEGL's caches round what is invalidated outwards, by less than this. */
};

typedef struct
{
  GeglOperation *operation;
  GeglRectangle unfiltered;
} Listener;

static const char listener_key[] = "gegl-gpu-listener";

static void
on_computed (GObject *object)
{
  const Listener *listener = g_object_get_data (object, listener_key);

  gegl_operation_invalidate (listener->operation, &listener->unfiltered, FALSE);
}

/* Invalidates now, for the results that later filters of ours keep, and again as soon as each of
 * GEGL's caches has taken the pixels. That goes on for as long as the returned object lives. */
static GObject *
listener_new (GeglOperation *operation, const GeglRectangle *unfiltered)
{
  g_autoptr (GPtrArray) nodes = ggpu_nodes_from (operation);
  GObject *object = g_object_new (G_TYPE_OBJECT, NULL);
  Listener *listener = g_new (Listener, 1);

  *listener = (Listener){ operation, *unfiltered };
  g_object_set_data_full (object, listener_key, listener, g_free);
  for (guint i = 0; i < nodes->len; i++)
    g_signal_connect_object (nodes->pdata[i], "computed", G_CALLBACK (on_computed), object,
                             G_CONNECT_SWAPPED);
  on_computed (object);
  return object;
}

/* A processor must finish with a valid cache, and the next one asks only prepare(). So after the
 * last chunk, which has the far corner, a change outside the picture gets that called. */
static void
shortage_await_processor (GgpuShortage *shortage, GeglOperation *operation,
                          const GeglRectangle *roi)
{
  GeglRectangle bounds = gegl_operation_get_bounding_box (operation);
  GeglRectangle corner = { bounds.x + bounds.width - 1, bounds.y + bounds.height - 1, 1, 1 };

  if (!gegl_rectangle_contains (roi, &corner))
    return;
  corner.x += CACHE_MARGIN;
  gegl_operation_invalidate (operation, &corner, FALSE);
  shortage->awaits_processor = TRUE;
}

void
ggpu_shortage_note (GgpuShortage *shortage, GeglOperation *operation, const GeglRectangle *roi,
                    gboolean has_failed, gboolean feeds_sink)
{
  if (shortage->listener)
    shortage->unfiltered = (GeglRectangle){ 0 };
  g_clear_object (&shortage->listener);
  shortage->n_failures = has_failed ? shortage->n_failures + 1 : 0;
  if (has_failed)
    gegl_rectangle_bounding_box (&shortage->unfiltered, &shortage->unfiltered, roi);
  if (gegl_rectangle_is_empty (&shortage->unfiltered))
    return;
  if (feeds_sink)
    shortage_await_processor (shortage, operation, roi);
  else if (shortage->n_failures <= MOST_RETRIES)
    shortage->listener = listener_new (operation, &shortage->unfiltered);
}

void
ggpu_shortage_take_back (GgpuShortage *shortage, GeglOperation *operation)
{
  GeglRectangle unfiltered = shortage->unfiltered;

  ggpu_shortage_clear (shortage);
  if (!gegl_rectangle_is_empty (&unfiltered))
    gegl_operation_invalidate (operation, &unfiltered, FALSE);
}

/* Only before a sink: another reader might ask for our bounding box in turn, and deadlock. */
void
ggpu_shortage_prepare (GgpuShortage *shortage, GeglOperation *operation)
{
  if (shortage->awaits_processor && ggpu_reader_is_sink (operation))
    ggpu_shortage_take_back (shortage, operation);
}

void
ggpu_shortage_clear (GgpuShortage *shortage)
{
  g_clear_object (&shortage->listener);
  *shortage = (GgpuShortage){ 0 };
}
