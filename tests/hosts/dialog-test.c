/* What GIMP's dialogs are made from: menus, search words, conditions, messages and progress. */
#include "support/support.h"

#include <gegl-plugin.h>

/* As libgimpbase has them in a GIMP that can give a file chooser. */
G_MODULE_EXPORT const guint gimp_major_version = 3;
G_MODULE_EXPORT const guint gimp_minor_version = 2;
G_MODULE_EXPORT const guint gimp_micro_version = 6;

static gboolean
term_holds (GeglNode *node, const char *term)
{
  g_autoptr (GRegex) grammar = g_regex_new ("^(! )?([a-z-]+)(?: {(.+)})?$", 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  g_assert_true (g_regex_match (grammar, term, 0, &match));

  g_auto (GStrv) parts = g_match_info_fetch_all (match);
  GParamSpec *pspec = gegl_node_find_property (node, parts[2]);
  gboolean negates = *parts[1] == '!', holds = FALSE;
  int value = 0;

  g_assert_true (parts[3] ? G_IS_PARAM_SPEC_ENUM (pspec) : G_IS_PARAM_SPEC_BOOLEAN (pspec));
  gegl_node_get (node, parts[2], &value, NULL);
  if (!parts[3])
    return value != negates;

  g_auto (GStrv) nicks = g_strsplit (parts[3], ", ", -1);
  for (char **nick = nicks; *nick; nick++)
    {
      GEnumValue *choice = g_enum_get_value_by_nick (G_PARAM_SPEC_ENUM (pspec)->enum_class, *nick);

      g_assert_nonnull (choice);
      holds |= choice->value == value;
    }
  return holds != negates;
}

static gboolean
control_shows (GeglNode *node, GParamSpec *pspec)
{
  const char *condition = gegl_param_spec_get_property_key (pspec, "visible");
  g_auto (GStrv) terms = g_strsplit (condition ? condition : "", " & ", -1);
  gboolean shows = TRUE;

  for (char **term = terms; *term; term++)
    shows &= !g_str_equal (*term, "0") && term_holds (node, *term);
  return shows;
}

static void
assert_controls (const char *operation)
{
  guint n_pspecs = 0;
  g_autofree GParamSpec **pspecs = gegl_operation_list_properties (operation, &n_pspecs);
  g_autoptr (GeglNode) node = gegl_node_new_child (NULL, "operation", operation, NULL);
  gboolean is_past_switch = FALSE, is_past_message = FALSE;

  for (guint i = 0; i < n_pspecs; i++)
    {
      gboolean is_message = gegl_param_spec_get_property_key (pspecs[i], "error") != NULL;
      gboolean is_text_box = gegl_param_spec_get_property_key (pspecs[i], "multiline") != NULL;
      gboolean shows = !is_message && control_shows (node, pspecs[i]);
      g_autofree char *initial
          = g_strdup_value_contents (g_param_spec_get_default_value (pspecs[i]));

      g_assert_true (g_ascii_isupper (*g_param_spec_get_nick (pspecs[i])));
      g_assert_nonnull (g_param_spec_get_blurb (pspecs[i]));
      g_assert_false (shows && g_str_has_prefix (initial, "-1"));
      g_assert_false (shows && is_past_switch && !is_text_box);

      /* A message would push the controls after it down, and a text box stretches. */
      g_assert_true (is_message || !is_past_message);
      is_past_message |= is_message || is_text_box;
      is_past_switch |= g_str_equal (pspecs[i]->name, "more-settings");
    }
  g_assert_true (is_past_switch && is_past_message);
}

static void
test_controls (void)
{
  guint n_operations = 0, n_ours = 0;
  g_autofree char **operations = gegl_list_operations (&n_operations);

  for (guint i = 0; i < n_operations; i++)
    if (g_str_has_prefix (operations[i], "ocl:gpu-"))
      {
        g_assert_true (g_pattern_match_simple (
            "<Image>/Filters/GPU/?*", gegl_operation_get_key (operations[i], "gimp:menu-path")));
        g_assert_nonnull (gegl_operation_get_key (operations[i], "gimp:menu-label"));

        /* GIMP drops a saved filter whose version differs. */
        g_assert_cmpstr (gegl_operation_get_op_version (operations[i]), ==, "0:0");
        assert_controls (operations[i]);
        n_ours++;
      }
  g_assert_cmpuint (n_ours, >=, 9);
}

typedef struct
{
  const char *name;
  const char *filter;
  const char *controls; /* Those that show, in order. */
} View;

/* clang-format off */
static const View views[] = {
  { "gaussian", "gpu-gaussian", "sigma extend more-settings" },
  { "gaussian-more", "gpu-gaussian more-settings=true",
    "sigma extend more-settings sigma-y light border alpha precision" },
  { "hidden-color", "gpu-boxblur border=constant", "radius extend more-settings" },
  { "footprint", "gpu-min shape=custom", "shape footprint more-settings" },
  { "footprint-more", "gpu-min shape=custom border=constant more-settings=true",
    "shape footprint more-settings anchor-x anchor-y border border-color alpha precision" },
  { "convolution", "gpu-filter2d", "preset kernel-file normalize extend more-settings kernel" },
  { "emboss", "gpu-filter2d preset=emboss", "preset extend more-settings" },
  { "washed-out", "gpu-filter2d kernel='1 2 1'",
    "preset kernel-file normalize extend more-settings kernel hint" },
  { "even", "gpu-sobel ksize=4", "direction ksize scale absolute more-settings error" },
  { "denoise", "gpu-denoise", "noise chroma more-settings" },
  { "deconvolve", "gpu-deconvolve psf=motion", "psf size angle iterations more-settings" },
  { "lensblur", "gpu-lensblur", "radius blades highlights extend more-settings" },
  { "outline", "gpu-outline", "radius color softness more-settings" },
};
/* clang-format on */

static void
test_view (gconstpointer data)
{
  const View *view = data;
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, NULL, view->filter);
  g_autoptr (GString) shown = g_string_new (NULL);
  guint n_pspecs = 0;
  g_autofree GParamSpec **pspecs
      = gegl_operation_list_properties (gegl_node_get_operation (node), &n_pspecs);

  for (guint i = 0; i < n_pspecs; i++)
    if (control_shows (node, pspecs[i]))
      g_string_append_printf (shown, "%s%s", shown->len ? " " : "", pspecs[i]->name);
  g_assert_cmpstr (shown->str, ==, view->controls);
}

/* An operation, and words that must find it in English, German, French and Spanish. */
static const char *const searches[][5] = {
  { "min", "erode shrink thicken", "erodieren schrumpfen", "éroder réduire", "erosionar encoger" },
  { "max", "dilate grow", "dilatieren erweitern", "dilater agrandir", "dilatar agrandar" },
  { "morphology", "opening closing holes", "öffnen löcher", "ouverture trous",
    "apertura agujeros" },
  { "unsharp", "sharpen unsharp high", "schärfen unscharf", "netteté accentuer",
    "enfocar nitidez" },
  { "deconvolve", "sharpen deblur shake", "schärfen verwacklung", "netteté bougé",
    "enfocar trepidación" },
  { "filter2d", "sharpen emboss matrix", "relief matrix", "relief matrice", "relieve matriz" },
  { "outline", "stroke glow", "kontur leuchten", "contour lueur", "trazo resplandor" },
  { "lensblur", "bokeh blur", "bokeh", "bokeh flou", "bokeh desenfoque" },
  { "denoise", "noise grain", "rauschen korn", "bruit grain", "ruido grano" },
  { "despeckle", "despeckle dust", "staub flecken", "poussière", "polvo motas" },
  { "dehaze", "dehaze fog", "dunst nebel", "brume brouillard", "neblina niebla" },
  { "bilateral", "bilateral skin", "bilateral haut", "bilatéral peau", "bilateral piel" },
  { "guided", "clarity", "klarheit", "clarté", "claridad" },
  { "sobel", "edge detect", "kanten", "contours", "bordes" },
};

/* From the catalogue's source, because gettext would need the language's locale. */
static char *
translate (const char *english, const char *language)
{
  if (g_str_equal (language, "en"))
    return g_strdup (english);

  g_autofree char *name = g_strconcat (language, ".po", NULL);
  g_autofree char *file = NULL;

  g_assert_true (g_file_get_contents (g_test_get_filename (G_TEST_DIST, "..", "po", name, NULL),
                                      &file, NULL, NULL));

  g_autoptr (GString) catalogue = g_string_new (file);
  g_autofree char *entry = g_strdup_printf ("msgid \"%s\"\nmsgstr \"", english);

  g_string_replace (catalogue, "\"\n\"", "", 0);

  const char *found = strstr (catalogue->str, entry);

  g_assert_nonnull (found);
  found += strlen (entry);
  return g_strndup (found, strcspn (found, "\""));
}

/* Like GIMP's search, this wants a word of the title or the description to start with each word. */
static void
assert_found (const char *name, const char *language, const char *words)
{
  g_autofree char *operation = g_strconcat ("ocl:gpu-", name, NULL);
  g_autofree char *title
      = translate (gegl_operation_get_key (operation, "title") + strlen ("GPU: "), language);
  g_autofree char *description
      = translate (gegl_operation_get_key (operation, "description"), language);
  g_autofree char *text = g_strjoin (" ", title, description, NULL);

  if (!g_str_match_string (words, text, FALSE))
    g_error ("not all of \"%s\" are in \"%s\"", words, text);
}

static void
test_search (void)
{
  static const char *const languages[] = { "en", "de", "fr", "es" };

  for (gsize i = 0; i < G_N_ELEMENTS (searches); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (languages); j++)
      assert_found (searches[i][0], languages[j], searches[i][1 + j]);
}

static GgpuTestImage *
image_new (void)
{
  return ggpu_test_image_new_seeded (babl_format ("Y' u8"), GEGL_RECTANGLE (0, 0, 9, 8),
                                     GGPU_TEST_NOISE, 1);
}

typedef struct
{
  const char *name;
  const char *filter;
  const char *same;
} Twins;

#define PRESET(nick, settings)                                           \
  {                                                                      \
    nick, "gpu-filter2d kernel=x preset=" nick, "gpu-filter2d " settings \
  }

static const Twins twins[] = {
  { "more-settings", "gpu-filter2d border=wrap more-settings=true", "gpu-filter2d border=wrap" },
  PRESET ("sharpen", ""),
  PRESET ("sharpen-more", "kernel='-1 -1 -1; -1 9 -1; -1 -1 -1'"),
  PRESET ("soften", "kernel='1 2 1; 2 4 2; 1 2 1' normalize=true"),
  PRESET ("emboss", "kernel='-2 -1 0; -1 1 1; 0 1 2'"),
  PRESET ("edges", "kernel='1 1 1; 1 -8 1; 1 1 1' scale=-1"),
  PRESET ("horizontal-lines", "kernel='1 1 1; -2 -2 -2; 1 1 1' scale=-1"),
  PRESET ("vertical-lines", "kernel='1 -2 1; 1 -2 1; 1 -2 1' scale=-1"),
};

static void
test_twins (gconstpointer data)
{
  const Twins *row = data;
  g_autoptr (GgpuTestImage) image = image_new ();
  g_autoptr (GgpuTestImage) actual = ggpu_test_filter (image, row->filter);
  g_autoptr (GgpuTestImage) expected = ggpu_test_filter (image, row->same);

  ggpu_test_assert_images (actual, expected, 0);
}

/* One node for all rows, so that each hint also has to go again. GIMP 3 needs short lines. */
static void
test_hints (void)
{
  static const char *const rows[][2] = {
    { "kernel='1 2 1; 2 4 2; 1 2 1'", "The weights add up to 16, which\nwashes the image out. Turn "
                                      "on\nNormalize to keep its brightness" },
    { "scale=0.0625", "" },
    { "scale=1 kernel='0.25 0.25'", "*0.5*darkens*Normalize*" },
    { "normalize=true", "" },
    { "normalize=false", "*darkens*" },
    { "preset=emboss", "" },
    { "preset=custom kernel='1 -2 1'", "" },
    { "kernel='1 x'", "" },
  };
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, NULL, "checkerboard gpu-filter2d");

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      g_autofree char *hint = NULL;

      ggpu_test_node_set (node, rows[i][0]);
      gegl_node_get (node, "hint", &hint, NULL);
      if (!g_pattern_match_simple (rows[i][1], hint))
        g_error ("after %s the hint is \"%s\"", rows[i][0], hint);
    }
}

static void
test_chooser (void)
{
  g_assert_true (GEGL_IS_PARAM_SPEC_FILE_PATH (
      gegl_operation_find_property ("ocl:gpu-filter2d", "kernel-file")));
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
  ggpu_test_add_rows ("/dialog/view", views, test_view);
  ggpu_test_add_rows ("/dialog/same-pixels", twins, test_twins);
  g_test_add_func ("/dialog/hints", test_hints);
  g_test_add_func ("/dialog/chooser", test_chooser);
  g_test_add_func ("/dialog/search", test_search);
  g_test_add_func ("/dialog/error-comes-and-goes", test_error_comes_and_goes);
  g_test_add_func ("/dialog/progress", test_progress);
  return ggpu_test_main ();
}
