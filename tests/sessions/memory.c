/* The host's memory: what kept tiles hold, and what happens when there is little or none. Each test
 * has a process of its own. */
#include "common.h"
#include "reference/reference.h"

#include <string.h>
#include <sys/resource.h>

static double
status_read_mib (const char *field)
{
  g_autofree char *status = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  return g_ascii_strtod (strstr (status, field) + strlen (field), NULL) / 1024;
}

/* Returns whether the caller should do the test's work. */
static gboolean
is_own_process (void)
{
  if (g_test_subprocess ())
    return TRUE;
  g_test_trap_subprocess (NULL, (guint64)120 * G_USEC_PER_SEC, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
  return FALSE;
}

static void
resident_await (double most_mib)
{
  for (int i = 0; i < 300 && status_read_mib ("VmRSS:") > most_mib; i++)
    g_usleep (G_USEC_PER_SEC / 10);
  g_assert_cmpfloat (status_read_mib ("VmRSS:"), <=, most_mib);
}

static GeglBuffer *
filter_and_keep (GeglBuffer *input, const GeglRectangle *part)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  g_autoptr (GeglBuffer) whole
      = gegl_buffer_new (gegl_buffer_get_extent (input), gegl_buffer_get_format (input));
  GeglBuffer *kept = gegl_buffer_new (part, gegl_buffer_get_format (input));

  gegl_node_blit_buffer (
      ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, input), "gpu-max radius=1"), whole,
      NULL, 0, GEGL_ABYSS_NONE);
  gegl_buffer_copy (whole, part, GEGL_ABYSS_NONE, kept, part);
  return kept;
}

/* Each result is 24 MiB, and the column that is kept of it 1 MiB. */
static void
test_kept_tiles (void)
{
  enum
  {
    N_RESULTS = 40
  };
  const GeglRectangle column = { 1280, 0, 128, 2048 };

  if (!is_own_process ())
    return;

  g_autoptr (GeglBuffer) input
      = gegl_buffer_new (GEGL_RECTANGLE (0, 0, 3072, 2048), babl_format ("R'G'B'A u8"));
  g_autoptr (GgpuTestImage) stripe = picture_new (&column, 1);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (g_object_unref);

  ggpu_test_image_write (stripe, input);

  g_autoptr (GeglBuffer) first = filter_and_keep (input, &column);
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new_from_buffer (first, NULL, NULL);
  double with_one = status_read_mib ("VmRSS:");

  for (int i = 0; i < N_RESULTS; i++)
    g_ptr_array_add (kept, filter_and_keep (input, &column));
  g_assert_cmpfloat (status_read_mib ("VmRSS:"), <=, with_one + 1.5 * N_RESULTS);

  /* The gaps go back while the tiles between them live. */
  resident_await (with_one + N_RESULTS - 12);
  for (int i = 0; i < N_RESULTS; i += 13)
    {
      g_autoptr (GgpuTestImage) actual
          = ggpu_test_image_new_from_buffer (kept->pdata[i], NULL, NULL);

      ggpu_test_assert_images (actual, expected, 0);
    }
  g_ptr_array_set_size (kept, 0);
  resident_await (with_one - 12);
}

/* 0 lifts the limit. */
static void
address_space_leave (double mib)
{
  struct rlimit limit;

  g_assert_cmpint (getrlimit (RLIMIT_AS, &limit), ==, 0);
  limit.rlim_cur = mib > 0 ? (rlim_t)(status_read_mib ("VmSize:") + mib) << 20 : limit.rlim_max;
  g_assert_cmpint (setrlimit (RLIMIT_AS, &limit), ==, 0);
}

/* A disc, which needs the FFT. On a flat picture the result is `gain` times the input. */
static char *
disc_filter_new (int radius, double gain)
{
  g_autofree char *path = ggpu_test_scratch_path ("disc.txt");
  g_autofree char *quoted = g_shell_quote (path);
  g_autoptr (GString) text = g_string_new (NULL);

  for (int y = -radius; y <= radius; y++)
    for (int x = -radius; x <= radius; x++)
      g_string_append_printf (text, "%d%c", x * x + y * y <= radius * radius,
                              x == radius ? '\n' : ' ');
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
  return g_strdup_printf ("gpu-filter2d kernel-file=%s normalize=true scale=%g", quoted, gain);
}

static GeglNode *
add_flat (GeglNode *graph, int side)
{
  g_autoptr (GgpuTestImage) flat
      = ggpu_test_image_new (babl_format ("RGB float"), GEGL_RECTANGLE (0, 0, side, side));

  for (gsize i = 0; i < ggpu_test_image_size (flat); i++)
    flat->values[i] = 0.25;
  return ggpu_test_add_image (graph, flat);
}

static void
assert_flat (GgpuTestImage *image, double value)
{
  for (gsize i = 0; i < ggpu_test_image_size (image); i += image->channels)
    g_assert_cmpfloat_with_epsilon (image->values[i], value, 1e-4);
  ggpu_test_image_free (image);
}

static void
test_small_address_space (void)
{
  if (!is_own_process ())
    return;

  g_autofree char *filter = disc_filter_new (150, 2);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, add_flat (graph, 512), filter);

  address_space_leave (140);
  assert_flat (ggpu_test_render (node, NULL), 0.5);
}

static GgpuTestImage *
render_plainly (GeglNode *node)
{
  return ggpu_test_render (node, NULL);
}

static GgpuTestImage *
render_in_chunks (GeglNode *node)
{
  return ggpu_test_render_in_pieces (node, 32, 32);
}

static GgpuTestImage *
render_by_processor (GeglNode *node)
{
  g_autoptr (GeglBuffer) result = NULL;
  g_autoptr (GeglNode) sink
      = gegl_node_new_child (NULL, "operation", "gegl:buffer-sink", "buffer", &result, NULL);

  gegl_node_link (node, sink);

  g_autoptr (GObject) processor = g_object_new (GEGL_TYPE_PROCESSOR, "node", sink, "rectangle",
                                                NULL, "chunksize", 1024, NULL);

  while (gegl_processor_work (GEGL_PROCESSOR (processor), NULL))
    continue;
  return ggpu_test_image_new_from_buffer (result, NULL, NULL);
}

typedef struct
{
  const char *name;
  const char *after;
  GgpuTestImage *(*render) (GeglNode *node);
} Shortage;

static const Shortage shortages[] = {
  { "own-cache", "", ggpu_test_render_cached },
  { "later-cache", "cache", render_plainly },
  { "cache-in-a-graph", "gaussian-blur std-dev-x=1 std-dev-y=1", ggpu_test_render_cached },
  { "later-filter", "nop gpu-max radius=30", render_in_chunks },
  { "processor", "", render_by_processor },
};

/* While memory is short the input passes through. Afterwards no cache may hold it. */
static void
test_shortage (gconstpointer row)
{
  const Shortage *shortage = row;

  if (!is_own_process ())
    return;

  g_autofree char *filter = disc_filter_new (400, 2);
  g_autofree char *chain = g_strjoin (" ", filter, shortage->after, NULL);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *source = add_flat (graph, 64);
  GeglNode *node = ggpu_test_add_chain (graph, source, chain);
  g_autofree GeglNode **readers = NULL;
  gboolean has_error = TRUE;

  /* This reads the file. */
  gegl_node_get_bounding_box (node);
  gegl_node_get_consumers (source, "output", &readers, NULL);
  gegl_node_get (readers[0], "has-error", &has_error, NULL);
  g_assert_false (has_error);

  ggpu_test_warnings_begin ();
  address_space_leave (6);
  assert_flat (shortage->render (node), 0.25);
  assert_flat (shortage->render (node), 0.25);
  address_space_leave (0);

  g_auto (GStrv) warnings = ggpu_test_warnings_end ();

  g_assert_cmpuint (g_strv_length (warnings), ==, 1);
  g_assert_nonnull (strstr (warnings[0], "memory"));
  assert_flat (shortage->render (node), 0.5);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_object_set (gegl_config (), "threads", 1, NULL);
  g_test_add_func ("/kept-tiles", test_kept_tiles);
  g_test_add_func ("/small-address-space", test_small_address_space);
  ggpu_test_add_rows ("/shortage", shortages, test_shortage);
  return ggpu_test_main ();
}
