/* What GIMP's dialogs are made from: keys, labels, conditions, the error text and progress. */
#include "support/support.h"

#include <gegl-plugin.h>

static void
assert_condition (const char *operation, const char *condition)
{
  g_autoptr (GRegex) grammar = g_regex_new ("^(?:! )?([a-z-]+)(?: {(.+)})?$", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_assert_true (g_regex_match (grammar, condition, 0, &match));

  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  GParamSpec *pspec = gegl_operation_find_property (operation, parts[1]);
  if (!parts[2])
    {
      g_assert_true (G_IS_PARAM_SPEC_BOOLEAN (pspec));
      return;
    }

  g_auto (GStrv) nicks = g_strsplit (parts[2], ", ", -1);
  for (char **nick = nicks; *nick; nick++)
    g_assert_nonnull (g_enum_get_value_by_nick (G_PARAM_SPEC_ENUM (pspec)->enum_class, *nick));
}

static void
assert_controls (const char *operation)
{
  guint n_pspecs = 0;
  g_autofree GParamSpec **pspecs = gegl_operation_list_properties (operation, &n_pspecs);

  g_assert_nonnull (gegl_operation_find_property (operation, "error"));
  for (guint i = 0; i < n_pspecs; i++)
    {
      const char *condition = gegl_param_spec_get_property_key (pspecs[i], "visible");

      g_assert_true (g_ascii_isupper (*g_param_spec_get_nick (pspecs[i])));
      g_assert_nonnull (g_param_spec_get_blurb (pspecs[i]));
      if (condition && !g_str_equal (condition, "0"))
        assert_condition (operation, condition);
    }
}

static void
test_controls (void)
{
  guint n_operations = 0, n_ours = 0;
  g_autofree char **operations = gegl_list_operations (&n_operations);

  for (guint i = 0; i < n_operations; i++)
    if (g_str_has_prefix (operations[i], "ocl:gpu-"))
      {
        g_assert_cmpstr (gegl_operation_get_key (operations[i], "gimp:menu-path"), ==,
                         "<Image>/Filters/GPU");
        g_assert_nonnull (gegl_operation_get_key (operations[i], "gimp:menu-label"));

        /* GIMP drops a saved filter whose version differs. */
        g_assert_cmpstr (gegl_operation_get_op_version (operations[i]), ==, "0:0");
        assert_controls (operations[i]);
        n_ours++;
      }
  g_assert_cmpuint (n_ours, >=, 9);
}

static void
error_copy (GeglNode *node, GParamSpec *pspec, char **shown)
{
  g_free (*shown);
  gegl_node_get (node, "error", shown, NULL);
}

static gboolean
has_error (GeglNode *node)
{
  gboolean value = FALSE;

  gegl_node_get (node, "has-error", &value, NULL);
  return value;
}

static void
set_and_wait (GeglNode *node, const char *settings)
{
  ggpu_test_node_set (node, settings);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

/* Nothing is rendered here, as in a dialog whose preview is off. */
static void
test_error_comes_and_goes (void)
{
  GeglNode *graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, NULL, "checkerboard gpu-laplacian");
  g_autofree char *shown = NULL;

  g_signal_connect (node, "notify::error", G_CALLBACK (error_copy), &shown);
  set_and_wait (node, "ksize=3");
  g_assert_null (shown);

  set_and_wait (node, "ksize=4");
  g_assert_nonnull (strstr (shown, "odd"));
  g_assert_true (has_error (node));

  set_and_wait (node, "ksize=5");
  g_assert_cmpstr (shown, ==, "");
  g_assert_false (has_error (node));

  set_and_wait (node, "error='from an old file'");
  g_assert_cmpstr (shown, ==, "");
  g_object_unref (graph);
}

static void
progress_note (GeglNode *node, double fraction, double *highest)
{
  g_assert_cmpfloat (fraction, >, *highest);
  *highest = fraction;
}

static void
test_progress (void)
{
  GeglNode *graph = gegl_node_new ();
  GeglNode *node
      = ggpu_test_add_chain (graph, NULL, "checkerboard crop width=512 height=512 gpu-min");
  double highest = 0;

  g_signal_connect (node, "progress", G_CALLBACK (progress_note), &highest);
  ggpu_test_image_free (ggpu_test_render (node, NULL));
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  g_assert_cmpfloat (highest, ==, 1);
  g_object_unref (graph);
}

int
main (int argc, char **argv)
{
  /* So that a small picture takes several pieces, as long work does. */
  g_setenv ("GEGL_GPU_DEVICE", "opencl", TRUE);
  g_setenv ("GEGL_GPU_MEMORY", "4", TRUE);
  ggpu_test_init (&argc, &argv);
  g_test_add_func ("/dialog/controls", test_controls);
  g_test_add_func ("/dialog/error-comes-and-goes", test_error_comes_and_goes);
  g_test_add_func ("/dialog/progress", test_progress);
  return ggpu_test_main ();
}
