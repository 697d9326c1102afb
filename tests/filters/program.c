/* The real gegl program. It exits with 0 whatever happens, so these check pixels and stderr. */
#include "reference/reference.h"
#include "support/support.h"

#include <stdio.h>
#include <string.h>

typedef struct
{
  GgpuTestImage *input;
  char *folder;
  GgpuTestImage *output;
  char *complaints; /* All of stderr but the debug lines. */
  GPtrArray *requests;
} Run;

static void
run_set_up (Run *run, gconstpointer format)
{
  g_autofree char *path = ggpu_test_scratch_path ("in.png");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *save = gegl_node_new_child (graph, "operation", "gegl:png-save", "path", path,
                                        "bitdepth", g_str_has_suffix (format, "u8") ? 8 : 16, NULL);

  run->input = ggpu_test_image_new_seeded (babl_format (format), GEGL_RECTANGLE (0, 0, 90, 70),
                                           GGPU_TEST_HOLES, 1);
  run->folder = ggpu_test_scratch_path ("");
  run->requests = g_ptr_array_new_with_free_func ((GDestroyNotify)ggpu_test_request_free);
  gegl_node_link (ggpu_test_add_image (graph, run->input), save);
  gegl_node_process (save);
}

static void
run_tear_down (Run *run, gconstpointer format)
{
  ggpu_test_image_free (run->input);
  ggpu_test_image_free (run->output);
  g_ptr_array_unref (run->requests);
  g_free (run->complaints);
  g_free (run->folder);
}

/* gegl:load complains where GEGL is installed without its text operation. */
static gboolean
line_is_about_gegl_itself (const char *line)
{
  return !gegl_has_operation ("gegl:text") && strstr (line, "GEGL-WARNING");
}

static void
run_read_stderr (Run *run, const char *text)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  GString *complaints = g_string_new ("");

  for (char **line = lines; *line; line++)
    {
      GgpuTestRequest *request = ggpu_test_request_new (*line);

      if (request)
        {
          g_assert_cmpstr (request->backend, ==, ggpu_test_backend ());
          g_ptr_array_add (run->requests, request);
        }
      else if (**line && !line_is_about_gegl_itself (*line))
        g_string_append_printf (complaints, "%s\n", *line);
    }
  run->complaints = g_string_free (complaints, FALSE);
}

/* The stored numbers of out.png, whichever space the loader puts them in. */
static void
run_read_output (Run *run)
{
  g_autofree char *path = ggpu_test_scratch_path ("out.png");
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *load = gegl_node_new_child (graph, "operation", "gegl:png-load", "path", path, NULL);
  GeglRectangle box = gegl_node_get_bounding_box (load);
  const Babl *format
      = babl_format_with_space (babl_get_name (run->input->format), ggpu_test_node_format (load));
  g_autoptr (GeglBuffer) buffer = gegl_buffer_new (&box, format);

  g_assert_true (gegl_rectangle_equal (&box, &run->input->extent));
  gegl_node_blit_buffer (load, buffer, NULL, 0, GEGL_ABYSS_NONE);
  run->output = ggpu_test_image_new_from_buffer (buffer, NULL, NULL);
  run->output->format = run->input->format;
  g_assert_cmpint (remove (path), ==, 0);
}

static void
run_gegl (Run *run, const char *command, gboolean debug)
{
  g_auto (GStrv) environment
      = g_environ_setenv (g_get_environ (), "GEGL_GPU_DEBUG", debug ? "1" : "", TRUE);
  g_auto (GStrv) words = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *errors = NULL;
  int status;

  g_assert_true (g_shell_parse_argv (command, NULL, &words, NULL));
  g_spawn_sync (run->folder, words, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, &errors,
                &status, &error);
  g_assert_no_error (error);
  run_read_stderr (run, errors);
  if (status != 0)
    g_error ("%s ended with status %d: %s", command, status, errors);
  run_read_output (run);
}

static void
test_one_filter (Run *run, gconstpointer format)
{
  run_gegl (run, "gegl in.png -o out.png -- gpu-min radius=8", TRUE);
  g_assert_cmpstr (run->complaints, ==, "");
  g_assert_cmpuint (run->requests->len, >, 0);
  ref_assert_filtered (run->input, "gpu-min radius=8", run->output);
}

static void
test_silent (Run *run, gconstpointer format)
{
  run_gegl (run, "gegl in.png -o out.png -- ocl:gpu-boxblur radius=1 border=wrap", FALSE);
  g_assert_cmpstr (run->complaints, ==, "");
  g_assert_cmpuint (run->requests->len, ==, 0);
  ref_assert_filtered (run->input, "gpu-boxblur radius=1 border=wrap", run->output);
}

#define FIRST "gpu-max radius=2.5 shape=disc"
#define SECOND "gpu-filter2d 'kernel=1 2 1; 2 4 2; 0 2 1' normalize=true border=reflect"

static void
run_assert_chain (Run *run)
{
  g_autoptr (GgpuTestImage) between = ggpu_test_filter (run->input, FIRST);

  g_assert_cmpstr (run->complaints, ==, "");
  g_assert_cmpuint (run->requests->len, >, 0);
  for (guint i = 0; i < run->requests->len; i++)
    g_assert_cmpstr (((GgpuTestRequest *)run->requests->pdata[i])->op, ==, "gpu-max+gpu-filter2d");
  ref_assert_filtered (run->input, FIRST, between);
  ref_assert_filtered (between, SECOND, run->output);
}

static void
test_chain (Run *run, gconstpointer format)
{
  run_gegl (run, "gegl in.png -o out.png -- " FIRST " " SECOND, TRUE);
  run_assert_chain (run);
}

static void
test_xml (Run *run, gconstpointer format)
{
  g_autofree char *path = ggpu_test_scratch_path ("graph.xml");

  g_assert_true (
      g_file_set_contents (path,
                           "<gegl>\n"
                           "  <node operation='ocl:gpu-filter2d'><params>\n"
                           "    <param name='kernel'>[[1, 2, 1], [2, 4, 2], [0, 2, 1]]</param>\n"
                           "    <param name='normalize'>true</param>\n"
                           "    <param name='border'>reflect</param>\n"
                           "  </params></node>\n"
                           "  <node operation='gegl:gpu-max' radius='2.5' shape='disc'/>\n"
                           "  <node operation='gegl:load' path='in.png'/>\n"
                           "</gegl>\n",
                           -1, NULL));
  run_gegl (run, "gegl graph.xml -o out.png", TRUE);
  run_assert_chain (run);
}

static void
test_bad_setting (Run *run, gconstpointer format)
{
  run_gegl (run, "gegl in.png -o out.png -- gpu-laplacian ksize=2", TRUE);
  g_assert_true (
      g_pattern_match_simple ("*gegl-gpu-WARNING*gpu-laplacian*ksize*", run->complaints));
  g_assert_cmpstr (strchr (run->complaints, '\n'), ==, "\n");
  ggpu_test_assert_images (run->output, run->input, 0);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);

#define ADD(path, format, function) \
  g_test_add (path, Run, format, run_set_up, function, run_tear_down)
  ADD ("/gegl/one-filter", "R'G'B'A u8", test_one_filter);
  ADD ("/gegl/grey-16-bit", "Y' u16", test_one_filter);
  ADD ("/gegl/silent", "R'G'B'A u8", test_silent);
  ADD ("/gegl/chain", "R'G'B'A u8", test_chain);
  ADD ("/gegl/xml", "R'G'B'A u8", test_xml);
  ADD ("/gegl/bad-setting", "R'G'B'A u8", test_bad_setting);
  return ggpu_test_main ();
}
