#include "editing.h"

#include "support/graph.h"
#include "trace.h"

enum
{
  DAB_SIDE = 20,
  CHUNK_SIDE = 256,
  COLUMN_WIDTH = 128,
  TILE_CACHE_MIB = 256,
  SETTLING_SECONDS = 3,
};

static GeglNode *
chain_add (GeglNode *graph, GeglBuffer *input, BenchJob *job)
{
  return ggpu_test_add_chain (graph, ggpu_test_add_buffer (graph, input),
                              bench_job_text (job, "chain"));
}

static double
time_request (GeglNode *node, const GeglRectangle *rect)
{
  gint64 start = g_get_monotonic_time ();

  gegl_node_blit_buffer (node, NULL, rect, 0, GEGL_ABYSS_NONE);
  return bench_ms_since (start);
}

static void
on_invalidated (GeglNode *node, const GeglRectangle *rect, GeglRectangle *affected)
{
  gegl_rectangle_bounding_box (affected, affected, rect);
}

static void
session_dab (BenchJob *job, GeglBuffer *input, int runs, GString *reply)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (input);
  g_autoptr (GeglBuffer) canvas = gegl_buffer_dup (input);
  g_autoptr (GObject) color = G_OBJECT (gegl_color_new ("red"));
  g_autofree double *times = g_new (double, runs);
  GeglRectangle affected = { 0 };
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = chain_add (graph, canvas, job);

  if (bench_job_number (job, "uncached") != 0)
    gegl_node_set (node, "cache-policy", GEGL_CACHE_POLICY_NEVER, NULL);
  time_request (node, GEGL_RECTANGLE (0, 0, CHUNK_SIDE, CHUNK_SIDE));
  time_request (node, extent);
  g_signal_connect (node, "invalidated", G_CALLBACK (on_invalidated), &affected);
  for (int i = 0; i < runs; i++)
    {
      affected = (GeglRectangle){ 0 };
      gegl_buffer_set_color (
          canvas, GEGL_RECTANGLE (extent->width / 2 + i, extent->height / 2, DAB_SIDE, DAB_SIDE),
          GEGL_COLOR (color));
      times[i] = time_request (node, &affected);
    }
  bench_reply_number (reply, "ms", bench_median (times, runs));
}

/* The first request, in a graph of its own, compiles. */
static void
session_chunks (BenchJob *job, GeglBuffer *input, int runs, GString *reply)
{
  g_autoptr (GeglBuffer) corner
      = gegl_buffer_create_sub_buffer (input, GEGL_RECTANGLE (0, 0, 9, 9));
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = chain_add (graph, input, job);
  int y = gegl_buffer_get_height (input) / 2;
  double longest = 0;

  time_request (chain_add (graph, corner, job), gegl_buffer_get_extent (corner));
  for (int i = 0; i < runs; i++)
    {
      double ms = time_request (node, GEGL_RECTANGLE (i * CHUNK_SIDE, y, CHUNK_SIDE, CHUNK_SIDE));

      longest = MAX (longest, ms);
    }
  bench_reply_number (reply, "ms", longest);
}

static void
session_keep (BenchJob *job, GeglBuffer *input, int runs, GString *reply)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (input);
  const GeglRectangle column = { 0, 0, COLUMN_WIDTH, extent->height };
  const Babl *format = gegl_buffer_get_format (input);
  g_autoptr (GPtrArray) kept = g_ptr_array_new_with_free_func (g_object_unref);
  double before = bench_memory_read ("VmRSS:");

  g_object_set (gegl_config (), "swap", g_get_tmp_dir (), "tile-cache-size",
                (guint64)TILE_CACHE_MIB << 20, NULL);
  for (int i = 0; i < runs; i++)
    {
      g_autoptr (GeglNode) graph = gegl_node_new ();
      g_autoptr (GeglBuffer) result = gegl_buffer_new (extent, format);

      gegl_node_blit_buffer (chain_add (graph, input, job), result, NULL, 0, GEGL_ABYSS_NONE);
      g_ptr_array_add (kept, gegl_buffer_new (&column, format));
      gegl_buffer_copy (result, &column, GEGL_ABYSS_NONE, kept->pdata[i], &column);
    }
  bench_reply_number (reply, "resident", bench_memory_read ("VmRSS:"));
  g_ptr_array_set_size (kept, 0);
  g_usleep ((gulong)SETTLING_SECONDS * G_USEC_PER_SEC);

  double after = bench_memory_read ("VmRSS:");

  bench_reply_number (reply, "left", MAX (after - before, 0));
}

void
bench_session_run (BenchJob *job, GeglBuffer *input, GString *reply)
{
  const char *name = bench_job_text (job, "editing");
  int runs = (int)bench_job_number (job, "runs");

  bench_trace_begin (TRUE);
  if (g_str_equal (name, "dab"))
    session_dab (job, input, runs, reply);
  else if (g_str_equal (name, "chunks"))
    session_chunks (job, input, runs, reply);
  else
    session_keep (job, input, runs, reply);

  BenchTrace trace = bench_trace_end ();

  bench_reply_number (reply, "runs", runs);
  bench_reply_text (reply, "backend", trace.backend);
  bench_reply_text (reply, "device", trace.device);
  if (*trace.warning)
    bench_reply_text (reply, "error", trace.warning);
}
