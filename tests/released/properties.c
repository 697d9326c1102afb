/* Each line of properties.txt is an operation of version 0.1.0 and one of its properties, with the
 * default and the range or choices. All must still be there. */
#include "support/describe.h"
#include "support/support.h"

#include <string.h>

/* Choices may have been appended. */
static gboolean
description_keeps (const char *today, const char *released)
{
  size_t last = strlen (released) - 1;

  return g_str_equal (today, released)
         || (released[last] == '}' && strncmp (today, released, last) == 0 && today[last] == ',');
}

static void
line_check (const char *line)
{
  g_auto (GStrv) parts = g_strsplit (line, " ", 2);
  g_autofree char *operation = g_strconcat ("ocl:", parts[0], NULL);
  g_autofree char *alias = g_strconcat ("gegl:", parts[0], NULL);
  g_autofree char *name = g_strndup (parts[1], strcspn (parts[1], "="));
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, NULL, operation);
  GParamSpec *spec = gegl_operation_find_property (operation, name);
  g_autofree char *today = spec ? ggpu_test_describe_property (node, spec) : g_strdup ("nothing");

  g_assert_cmpstr (gegl_operation_get_key (alias, "name"), ==, operation);
  g_assert_cmpstr (gegl_operation_get_op_version (operation), ==, "0:0");
  if (!description_keeps (today, parts[1]))
    g_error ("%s has %s, not %s", operation, today, parts[1]);
}

static void
test_properties (void)
{
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (
      g_test_get_filename (G_TEST_DIST, "released", "properties.txt", NULL), &text, NULL, NULL));

  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", -1);

  g_assert_cmpuint (g_strv_length (lines), ==, 126);
  for (char **line = lines; *line; line++)
    line_check (*line);
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  g_test_add_func ("/released/properties", test_properties);
  return ggpu_test_main ();
}
