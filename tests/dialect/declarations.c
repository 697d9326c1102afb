/* The reader of the comment that makes a kernel file a filter. It needs no device. */
#include "clij/declaration.h"
#include "support/support.h"

#include <string.h>

typedef struct
{
  const char *name;
  const char *text;     /* In front of the kernel. */
  const char *expected; /* As describe() has it, or after "!" a part of the error. */
} Row;

#define N "@slider n min=0 max=9 default=2"
#define N_READ "n(n)0..9=2"
#define DEFAULTS "margin=-1 type=3 light=2"
#define START "/* @filter T\n"

static const char kernel[] = "\nkernel void k (IMAGE_dst_TYPE dst, uchar n) {}\n";

static const Row rows[] = {
  { "none", "/* @param n, by a@b.c */", "" },
  { "plain", START " * " N " */", "T: " N_READ " " DEFAULTS },
  { "windows", "\xef\xbb\xbf/** Text.\r\n *\r\n *\t@Filter: T \r\n * " N "\r\n **/\r",
    "T: " N_READ " " DEFAULTS },
  { "line-comments", "// " N "\n\n/// @filter T\n// @type U16\n//@light = linear",
    "T: " N_READ " margin=-1 type=2 light=1" },
  { "runs-on",
    "// @filter A long\n//   title\n//\n// Text.\n// @slider n min=0\n// max=9 default=2 label='N "
    "n'\n\n// Text.",
    "A long title: n(N n)0..9=2 " DEFAULTS },
  { "no-break-spaces", START "\u00a0*\u00a0" N "\u00a0*/", "T: " N_READ " " DEFAULTS },
  { "others-tags", "/** @brief Text. */\n" START N " */", "T: " N_READ " " DEFAULTS },
  { "hidden",
    "#if 0\n// @filter U\n#endif\nconstant char s[] = \"/* @filter V */\";\n" START N "*/",
    "T: " N_READ " " DEFAULTS },
  { "switch", START "@switch n default=true */", "T: n(n)0..1=1 " DEFAULTS },
  { "margin", START N "\n@margin 7 */", "T: " N_READ " margin=7 type=3 light=2" },
  { "margin-of-slider", START "@margin 2.5 * n + 1\n" N "*/",
    "T: " N_READ " margin=1+2.5n type=3 light=2" },
  { "function", START N "\n@function k */ kernel void other () {}", "T: " N_READ " " DEFAULTS },

  { "no-filter", "\n/* " N " */", "!f.cl:2: @slider: the file also needs @filter" },
  { "no-title", "/* @filter\n" N "*/", "!f.cl:1: @filter: each tag needs a value" },
  { "one-line", "/* @filter T " N "*/",
    "!f.cl:1: @filter: each tag needs a value, and a line of its own" },
  { "latin-1", "/* @filter Gr\xf6sse */", "!f.cl:1: @filter: save the file as UTF-8" },
  { "unknown-tag", START N "\n@margn 1 */",
    "!f.cl:3: @margn: there is no such tag. The tags are: @filter," },
  { "tag-twice", START "@type u8\n@type u8 */", "!f.cl:3: @type: “type” is given twice" },
  { "slider-twice", START N "\n" N "*/", "!f.cl:3: @slider: “n” is given twice" },
  { "key-twice", START N " max=8 */", "!“max” is given twice" },
  { "no-slider", START "*/", "!f.cl:3: “uchar n” needs a @slider" },
  { "no-parameter", START "@slider m */", "!“m” is not a single int, float or the like in k (" },
  { "image", START "@switch dst */", "!“dst” is not a single" },
  { "vector", START "@function v\n@slider p */ kernel void v (int2 p) {}", "!“p” is not a single" },
  { "taken-name", START "@function a\n@switch alpha */ kernel void a (int alpha) {}",
    "!can't use the name “alpha”" },
  { "no-letter", START "@function a\n@switch _a */ kernel void a (int _a) {}",
    "!can't use the name “_a”" },
  { "no-default", START "@slider n min=0 max=9 */", "!f.cl:2: @slider: “default” is missing" },
  { "fraction", START "@slider n min=0 max=9.5 */", "!“9.5” is not a number of the type uchar" },
  { "beyond-type", START "@slider n min=0 max=256 */", "!“256” is not a number of the type uchar" },
  { "beyond-slider",
    START "@function u\n@slider u min=0 max=4000000000 */ kernel void u (uint u) {}",
    "!“4000000000” is too large" },
  { "backwards", START "@slider n min=9 max=0 default=2 */", "!min must be below max" },
  { "outside", START "@slider n min=0 max=9 default=10 */", "!min must be below max" },
  { "no-quotes", START N " label=Two words */", "!“words” is not of the form key=value" },
  { "open-quote", START N " label=\"Two */", "!quotes in pairs" },
  { "switch-default", START "@switch n default=1 */", "!default must be true or false" },
  { "switch-range", START "@switch n max=1 */", "!The keys are: default, label, tooltip" },
  { "type", START "@type double */", "!“double” is not one of: input, u8, u16, float" },
  { "margin-form", START N "\n@margin n - 1 */", "!f.cl:3: @margin: “n - 1” is not" },
  { "margin-name", START N "\n@margin m */", "!“m” has no @slider" },
  { "margin-size", START N "\n@margin 300*n */", "!it must stay within 2000" },
  { "several-kernels", START "*/ kernel void other () {}",
    "!f.cl:1: @filter: the file has several kernels" },
};

static char *
describe (const GgpuDeclaration *declaration)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%s:", declaration->title);
  for (guint i = 0; i < declaration->controls->len; i++)
    {
      const GgpuProperty *property
          = &g_array_index (declaration->controls, GgpuControl, i).property;

      g_string_append_printf (text, " %s(%s)%g..%g=%g", property->name, property->label,
                              property->range.minimum, property->range.maximum,
                              property->range.initial);
    }
  g_string_append_printf (text, " margin=%d", declaration->margin);
  if (declaration->margin_control >= 0)
    g_string_append_printf (text, "+%gn", declaration->margin_factor);
  g_string_append_printf (text, " type=%d light=%d", declaration->type, declaration->light);
  return g_string_free (text, FALSE);
}

static void
test_row (gconstpointer data)
{
  const Row *row = data;
  g_autofree char *source = g_strconcat (row->text, kernel, NULL);
  g_autoptr (GgpuScript) script = ggpu_script_new ("f.cl", source, -1, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GgpuDeclaration) declaration = ggpu_declaration_read (script, &error);
  g_autofree char *text = declaration ? describe (declaration) : g_strdup ("");

  g_assert_cmpint (ggpu_text_may_declare (source), ==, *row->expected != '\0');
  if (*row->expected != '!')
    {
      g_assert_no_error (error);
      g_assert_cmpstr (text, ==, row->expected);
    }
  else if (!error || !strstr (error->message, row->expected + 1))
    g_error ("“%s” lacks “%s”", error ? error->message : text, row->expected + 1);
}

/* A file is also read while its author is still typing. */
static void
test_cut_anywhere (void)
{
  for (const Row *row = rows; row < rows + G_N_ELEMENTS (rows); row++)
    for (int length = 0; row->text[length]; length++)
      {
        g_autofree char *source = g_strdup_printf ("%s%.*s", kernel, length, row->text);
        g_autoptr (GgpuScript) script = ggpu_script_new ("f.cl", source, -1, NULL);
        g_autoptr (GError) error = NULL;
        g_autoptr (GgpuDeclaration) declaration = ggpu_declaration_read (script, &error);

        g_assert_true (!error
                       || (!declaration && g_str_has_prefix (error->message, "f.cl:")
                           && g_utf8_validate (error->message, -1, NULL)));
      }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ggpu_test_add_rows ("/declarations", rows, test_row);
  g_test_add_func ("/cut-anywhere", test_cut_anywhere);
  return g_test_run ();
}
