#include "support/graph.h"

#include "support/formats.h"
#include "support/log.h"

#include <gegl-plugin.h>
#include <string.h>

static double
number_from_text (const char *text)
{
  char *end;
  double number = g_ascii_strtod (text, &end);

  if (end == text || *end)
    g_error ("\"%s\" is not a number", text);
  return number;
}

static void
value_set_text (GValue *value, GParamSpec *spec, const char *text)
{
  if (G_VALUE_HOLDS_ENUM (value))
    {
      GEnumValue *named = g_enum_get_value_by_nick (G_PARAM_SPEC_ENUM (spec)->enum_class, text);

      if (!named)
        g_error ("%s has no value \"%s\"", spec->name, text);
      g_value_set_enum (value, named->value);
    }
  else if (G_VALUE_HOLDS_BOOLEAN (value))
    {
      if (!g_str_equal (text, "true") && !g_str_equal (text, "false"))
        g_error ("%s is \"%s\", not true or false", spec->name, text);
      g_value_set_boolean (value, g_str_equal (text, "true"));
    }
  else if (G_VALUE_HOLDS_INT (value))
    g_value_set_int (value, (int)number_from_text (text));
  else if (G_VALUE_HOLDS_DOUBLE (value))
    g_value_set_double (value, number_from_text (text));
  else if (G_VALUE_HOLDS (value, GEGL_TYPE_COLOR))
    g_value_take_object (value, gegl_color_new (text));
  else if (G_VALUE_HOLDS_POINTER (value))
    g_value_set_pointer (value, (gpointer)ggpu_test_format (text));
  else
    g_value_set_string (value, text);
}

static void
node_assign (GeglNode *node, const char *assignment)
{
  g_auto (GStrv) parts = g_strsplit (assignment, "=", 2);
  GParamSpec *spec = gegl_node_find_property (node, parts[0]);
  g_auto (GValue) value = G_VALUE_INIT;

  if (!spec || !parts[1])
    g_error ("%s doesn't take \"%s\"", gegl_node_get_operation (node), assignment);
  g_value_init (&value, spec->value_type);
  value_set_text (&value, spec, parts[1]);
  gegl_node_set_property (node, parts[0], &value);
}

static GStrv
words_from_text (const char *text)
{
  g_autoptr (GError) error = NULL;
  GStrv words = NULL;

  g_shell_parse_argv (text, NULL, &words, &error);
  g_assert_no_error (error);
  return words;
}

void
ggpu_test_node_set (GeglNode *node, const char *settings)
{
  g_auto (GStrv) words = words_from_text (settings);

  for (char **word = words; *word; word++)
    node_assign (node, *word);
}

static GeglNode *
graph_add_operation (GeglNode *graph, GeglNode *source, const char *word)
{
  g_autofree char *name = g_strconcat (strchr (word, ':') ? "" : "gegl:", word, NULL);
  GeglNode *node;

  if (!gegl_has_operation (name))
    g_error ("GEGL has no operation %s: is the module in GEGL_PATH?", name);
  node = gegl_node_new_child (graph, "operation", name, NULL);
  if (source)
    gegl_node_link (source, node);
  return node;
}

GeglNode *
ggpu_test_add_chain (GeglNode *graph, GeglNode *source, const char *chain)
{
  g_auto (GStrv) words = words_from_text (chain);
  GeglNode *node = source;

  for (char **word = words; *word; word++)
    if (strchr (*word, '='))
      node_assign (node, *word);
    else
      node = graph_add_operation (graph, node, *word);
  return node;
}

GeglNode *
ggpu_test_add_buffer (GeglNode *graph, GeglBuffer *buffer)
{
  return gegl_node_new_child (graph, "operation", "gegl:buffer-source", "buffer", buffer, NULL);
}

GeglNode *
ggpu_test_add_image (GeglNode *graph, const GgpuTestImage *image)
{
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (image);

  return ggpu_test_add_buffer (graph, buffer);
}

void
ggpu_test_add_aux (GeglNode *graph, GeglNode *node, const GgpuTestImage *aux)
{
  /* GEGL 0.4.42 lacks what replaces this. */
  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  if (aux)
    g_assert_true (gegl_node_connect_to (ggpu_test_add_image (graph, aux), "output", node, "aux"));
  G_GNUC_END_IGNORE_DEPRECATIONS
}

const Babl *
ggpu_test_node_format (GeglNode *node)
{
  /* Asking for the box prepares the graph. */
  gegl_node_get_bounding_box (node);
  return gegl_operation_get_format (gegl_node_get_gegl_operation (node), "output");
}

static GgpuTestImage *
node_blit (GeglNode *node, const GeglRectangle *rect, GeglBlitFlags flags)
{
  GeglRectangle extent = rect ? *rect : gegl_node_get_bounding_box (node);
  const Babl *format = ggpu_test_node_format (node);
  GgpuTestImage *image = ggpu_test_image_new (format, &extent);
  g_autofree void *stored = g_new0 (double, ggpu_test_image_size (image) + 1);

  gegl_node_blit (node, 1.0, &extent, format, stored, GEGL_AUTO_ROWSTRIDE, flags);
  ggpu_test_decode (format, stored, image->values, ggpu_test_image_size (image));
  return image;
}

GgpuTestImage *
ggpu_test_render (GeglNode *node, const GeglRectangle *rect)
{
  return node_blit (node, rect, GEGL_BLIT_DEFAULT);
}

GgpuTestImage *
ggpu_test_render_cached (GeglNode *node)
{
  return node_blit (node, NULL, GEGL_BLIT_CACHE);
}

GgpuTestImage *
ggpu_test_render_in_pieces (GeglNode *node, int width, int height)
{
  GeglRectangle box = gegl_node_get_bounding_box (node);
  GgpuTestImage *image = ggpu_test_image_new (ggpu_test_node_format (node), &box);

  for (int y = 0; y < box.height; y += height)
    for (int x = 0; x < box.width; x += width)
      {
        GeglRectangle rect
            = { box.x + x, box.y + y, MIN (width, box.width - x), MIN (height, box.height - y) };
        g_autoptr (GgpuTestImage) piece = ggpu_test_render (node, &rect);

        ggpu_test_image_paste (image, piece);
      }
  return image;
}

GgpuTestImage *
ggpu_test_apply_with_aux (const GgpuTestImage *input, const GgpuTestImage *aux, const char *chain)
{
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), chain);

  ggpu_test_add_aux (graph, node, aux);
  return ggpu_test_render (node, NULL);
}

GgpuTestImage *
ggpu_test_apply (const GgpuTestImage *input, const char *chain)
{
  return ggpu_test_apply_with_aux (input, NULL, chain);
}

GgpuTestImage *
ggpu_test_filter (const GgpuTestImage *input, const char *chain)
{
  GgpuTestImage *output;

  g_ptr_array_unref (ggpu_test_take_requests ());
  output = ggpu_test_apply (input, chain);
  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  return output;
}
