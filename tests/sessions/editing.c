/* Long seeded sessions on a live graph, with a tile cache so small that tiles are swapped. Whatever
 * has been done to it, the graph must give what a new one gives; the case table checks that. */
#include "common.h"

enum
{
  N_ACTIONS = 120,
  N_KEPT = 4,
};

static const GeglRectangle extent = { -70, 20, 420, 300 };

/* The graph is: the picture, a crop, a kernel from a file, `between`, and `last`. */
typedef struct
{
  const char *name;
  const char *between;
  const char *last;
  const char *settings[4]; /* Of `last`; each sets the same properties. */
  int levels;              /* By which other rectangles may round a sum the other way. */
} Script;

/* clang-format off */
static const Script scripts[] = {
  { "chain", "gpu-max radius=1", "gpu-min",
    { "radius=2 border=clamp", "radius=30 border=wrap", "radius=45 border=reflect", "radius=200 border=clamp" } },
  { "two-wide", "gpu-max radius=40", "gpu-boxblur",
    { "radius=4", "radius=25", "radius=60", "radius=90" }, 1 },
  { "stock-between", "invert-gamma", "gpu-max",
    { "radius=1", "radius=20", "radius=50", "radius=70" } },
  { "statistics", "nop", "gpu-dehaze",
    { "strength=0.2", "strength=0.5", "strength=0.7", "strength=0.9" }, 1 },
};
/* clang-format on */

typedef struct
{
  GeglNode *root;
  GeglNode *crop;
  GeglNode *last;
} Graph;

typedef struct
{
  const Script *script;
  GRand *rand;
  GgpuTestImage *picture;
  GeglBuffer *buffer;
  const char *kernel_path;
  const char *settings;
  GeglRectangle crop;
  Graph live;
  GgpuTestImage *expected; /* NULL after a change. */

  /* Copies of earlier results, which share their tiles, and what those held. */
  GeglBuffer *kept[N_KEPT];
  GgpuTestImage *kept_images[N_KEPT];
} Session;

static void
crop_set (GeglNode *crop, const GeglRectangle *rect)
{
  gegl_node_set (crop, "x", (double)rect->x, "y", (double)rect->y, "width", (double)rect->width,
                 "height", (double)rect->height, NULL);
}

static Graph
graph_new (const Session *session, GeglBuffer *buffer)
{
  g_autofree char *path = g_shell_quote (session->kernel_path);
  g_autofree char *chain
      = g_strdup_printf ("gpu-filter2d kernel-file=%s %s %s %s", path, session->script->between,
                         session->script->last, session->settings);
  Graph graph = { gegl_node_new () };

  graph.crop = ggpu_test_add_chain (graph.root, ggpu_test_add_buffer (graph.root, buffer), "crop");
  graph.last = ggpu_test_add_chain (graph.root, graph.crop, chain);
  crop_set (graph.crop, &session->crop);
  return graph;
}

static void
session_assert (Session *session, const GgpuTestImage *actual)
{
  if (!session->expected)
    {
      g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (session->picture);
      Graph fresh = graph_new (session, buffer);

      session->expected = ggpu_test_render (fresh.last, NULL);
      g_object_unref (fresh.root);
    }

  g_autoptr (GgpuTestImage) part = ggpu_test_image_new (session->expected->format, &actual->extent);

  ggpu_test_image_paste (part, session->expected);
  ggpu_test_assert_images (actual, part, session->script->levels * 1.001 / 255);
}

static GeglRectangle
rect_pick (Session *session, const GeglRectangle *within, int most_side)
{
  int width = g_rand_int_range (session->rand, 1, MIN (most_side, within->width) + 1);
  int height = g_rand_int_range (session->rand, 1, MIN (most_side, within->height) + 1);
  int x = within->x + g_rand_int_range (session->rand, 0, within->width - width + 1);
  int y = within->y + g_rand_int_range (session->rand, 0, within->height - height + 1);

  return (GeglRectangle){ x, y, width, height };
}

static void
act_paint (Session *session)
{
  GeglRectangle rect = rect_pick (session, &extent, 30);
  g_autoptr (GgpuTestImage) dab = ggpu_test_image_new_seeded (
      session->picture->format, &rect, GGPU_TEST_NOISE, g_rand_int (session->rand));

  ggpu_test_image_paste (session->picture, dab);
  ggpu_test_image_write (dab, session->buffer);
}

static void
act_set (Session *session)
{
  session->settings = session->script->settings[g_rand_int_range (session->rand, 0, 4)];
  ggpu_test_node_set (session->live.last, session->settings);
}

static void
act_change_file (Session *session)
{
  kernel_file_write (g_rand_int_range (session->rand, 0, 9));
}

static void
act_crop (Session *session)
{
  GeglRectangle middle = { extent.x + 100, extent.y + 80, 200, 140 };
  GeglRectangle rect = rect_pick (session, &extent, G_MAXINT - 1);

  gegl_rectangle_bounding_box (&session->crop, &rect, &middle);
  crop_set (session->live.crop, &session->crop);
}

static void
act_look (Session *session)
{
  GeglRectangle rect = rect_pick (session, &session->crop, 140);
  g_autoptr (GgpuTestImage) actual = ggpu_test_render (session->live.last, &rect);

  session_assert (session, actual);
}

static void
act_sweep (Session *session)
{
  g_autoptr (GgpuTestImage) actual = ggpu_test_render_in_pieces (
      session->live.last, g_rand_int_range (session->rand, 70, 200), 128);

  session_assert (session, actual);
}

static void
kept_check_and_free (Session *session, int index)
{
  if (!session->kept[index])
    return;

  g_autoptr (GgpuTestImage) now
      = ggpu_test_image_new_from_buffer (session->kept[index], NULL, NULL);

  ggpu_test_assert_images (now, session->kept_images[index], 0);
  g_clear_object (&session->kept[index]);
  g_clear_pointer (&session->kept_images[index], ggpu_test_image_free);
}

/* The host may also paint on its copy, which must reach nothing that the filter keeps. */
static void
act_keep (Session *session)
{
  int index = g_rand_int_range (session->rand, 0, N_KEPT);
  GeglBuffer *copy = gegl_buffer_new (&session->crop, ggpu_test_node_format (session->live.last));
  GeglRectangle rect = rect_pick (session, &session->crop, 100);

  kept_check_and_free (session, index);
  gegl_node_blit_buffer (session->live.last, copy, NULL, 0, GEGL_ABYSS_NONE);

  g_autoptr (GgpuTestImage) actual = ggpu_test_image_new_from_buffer (copy, NULL, NULL);

  session_assert (session, actual);
  gegl_buffer_clear (copy, &rect);
  session->kept[index] = copy;
  session->kept_images[index] = ggpu_test_image_new_from_buffer (copy, NULL, NULL);
}

static void
act_free (Session *session)
{
  kept_check_and_free (session, g_rand_int_range (session->rand, 0, N_KEPT));
}

static const struct
{
  void (*act) (Session *session);
  gboolean changes;
} actions[] = {
  { act_paint, TRUE },
  { act_paint, TRUE },
  { act_paint, TRUE },
  { act_paint, TRUE },
  { act_set, TRUE },
  { act_crop, TRUE },
  { act_change_file, TRUE },
  { act_look },
  { act_look },
  { act_look },
  { act_look },
  { act_look },
  { act_sweep },
  { act_sweep },
  { act_keep },
  { act_free },
};

static void
test_session (gconstpointer row)
{
  const Script *script = row;
  Session session = {
    .script = script,
    .rand = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : script - scripts),
    .picture = picture_new (&extent, 1),
    .kernel_path = kernel_file_write (0),
    .settings = script->settings[2],
    .crop = extent,
  };

  session.buffer = ggpu_test_image_to_buffer (session.picture);
  session.live = graph_new (&session, session.buffer);
  for (int i = 0; i < N_ACTIONS * (g_test_thorough () ? 10 : 1); i++)
    {
      int choice = g_rand_int_range (session.rand, 0, G_N_ELEMENTS (actions));

      actions[choice].act (&session);
      if (actions[choice].changes)
        g_clear_pointer (&session.expected, ggpu_test_image_free);
    }
  g_object_unref (session.live.root);
  for (int i = 0; i < N_KEPT; i++)
    kept_check_and_free (&session, i);
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  g_clear_pointer (&session.expected, ggpu_test_image_free);
  g_object_unref (session.buffer);
  ggpu_test_image_free (session.picture);
  g_rand_free (session.rand);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);

  g_autofree char *swap = ggpu_test_scratch_path ("");

  g_object_set (gegl_config (), "swap", swap, "tile-cache-size", (guint64)2 << 20, "threads", 3,
                NULL);
  ggpu_test_add_rows ("/editing", scripts, test_session);
  return ggpu_test_main ();
}
