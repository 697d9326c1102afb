/* Users' files and scripts hold these names, numbers and defaults. Add to this table, but never
 * change or remove what is in it. */
#include "support/describe.h"
#include "support/support.h"

#include <string.h>

#define BASE "precision=input{0:input,1:float} error=string() has-error=false more-settings=false "
#define BORDER                                                               \
  "border=clamp{0:clamp,1:reflect,2:reflect-101,3:wrap,4:constant,5:value} " \
  "border-color=color(0,0,0,0) border-value=double(0)-*..* "
#define COMMON BASE BORDER "alpha=auto{0:auto,1:weighted,2:separate,3:keep,4:only} "
#define RESTORING BASE BORDER LIGHT
#define LIGHT "light=auto{0:auto,1:linear,2:perceptual,3:stored} "
#define EXTEND "extend=false "
#define ANCHOR "anchor-x=int(-1)* anchor-y=int(-1)* "
#define RESPONSE "scale=double(1)* delta=double(0)* "
#define GUIDED "radius=int(8)0..1000 tolerance=double(0.1)0.002..* "
#define WINDOW "radius=double(2)0..2000 radius-y=double(-1)-*..2000 " SHAPE
#define SHAPE                                         \
  "shape=square{0:square,1:disc,2:diamond,3:custom} " \
  "'footprint=string(0 1 0; 1 1 1; 0 1 0)' " ANCHOR

typedef struct
{
  const char *name;
  const char *properties; /* A pattern for each, as support/describe.h puts it. */
} Contract;

static const Contract contracts[] = {
  { "gpu-min", COMMON WINDOW },
  { "gpu-max", COMMON EXTEND WINDOW },
  { "gpu-morphology",
    COMMON LIGHT WINDOW "mode=open{0:open,1:close,2:gradient,3:top-hat,4:black-hat}" },
  { "gpu-median", COMMON "radius=double(2)0..100 radius-y=double(-1)-*..100 "
                         "percentile=double(50)0..100 " SHAPE },
  { "gpu-boxblur", COMMON EXTEND LIGHT "radius=int(4)0..2000 radius-y=int(-1)-*..2000" },
  { "gpu-gaussian", COMMON EXTEND LIGHT "sigma=double(2)0..500 sigma-y=double(-1)-*..500" },
  { "gpu-motionblur", COMMON LIGHT EXTEND "length=double(10)0..1000 angle=double(0)-360..360" },
  { "gpu-lensblur",
    COMMON LIGHT EXTEND "radius=double(10)0..500 blades=int(0)0..12 angle=double(0)-360..360 "
                        "highlights=double(0)0..1 threshold=double(0.9)0..0.99" },
  { "gpu-outline",
    BASE LIGHT "radius=double(4)0..500 color=color(0,0,0,1) softness=double(0)0..500" },
  { "gpu-filter2d", COMMON LIGHT EXTEND ANCHOR RESPONSE
    "'kernel=string(0 -1 0; -1 5 -1; 0 -1 0)' kernel-file=string() "
    "flip=false normalize=false hint=string() has-hint=false "
    "preset=custom{0:custom,1:sharpen,2:sharpen-more,3:soften,4:emboss,5:edges,"
    "6:horizontal-lines,7:vertical-lines}" },
  { "gpu-laplacian",
    COMMON LIGHT RESPONSE "ksize=int(1)1..31 sigma=double(0)0..500 absolute=false" },
  { "gpu-denoise", RESTORING "noise=double(0.03)0..0.5 chroma=double(1.5)0..5" },
  { "gpu-bilateral", RESTORING "sigma=double(3)0..50 tolerance=double(0.1)0..*" },
  { "gpu-deconvolve",
    RESTORING "psf=gaussian{0:gaussian,1:disc,2:motion,3:custom} size=double(1)0..500 "
              "angle=double(0)-360..360 'kernel=string(1 2 1; 2 4 2; 1 2 1)' kernel-file=string() "
              "iterations=int(20)0..500 damping=double(0)0..*" },
  { "gpu-despeckle",
    RESTORING "radius=int(1)0..20 threshold=double(0.1)0..* specks=both{0:both,1:light,2:dark}" },
  { "gpu-sobel", COMMON LIGHT RESPONSE "direction=magnitude{0:magnitude,1:x,2:y} ksize=int(3)1..31 "
                                       "scharr=false absolute=false" },
  { "gpu-unsharp", RESTORING "sigma=double(2)0..500 amount=double(1)0..50 threshold=double(0)0..* "
                             "mode=sharpen{0:sharpen,1:high-pass}" },
  { "gpu-guided", RESTORING GUIDED "detail=double(0)0..10" },
  { "gpu-guided2", RESTORING GUIDED },
  { "gpu-dehaze", BASE LIGHT "strength=double(0.8)0..1 radius=int(7)1..200 auto-color=true "
                             "haze-color=color(1,1,1,1)" },
};

static void
test_properties (gconstpointer data)
{
  const Contract *contract = data;
  g_autofree char *operation = g_strconcat ("ocl:", contract->name, NULL);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, NULL, operation);
  g_auto (GStrv) patterns = NULL;
  guint n_properties;

  /* Without its second input a filter has an error. */
  if (gegl_node_has_pad (node, "aux"))
    gegl_node_connect_to (ggpu_test_add_chain (graph, NULL, "checkerboard"), "output", node, "aux");
  gegl_node_get_bounding_box (node);

  g_assert_true (g_shell_parse_argv (contract->properties, NULL, &patterns, NULL));
  for (char **pattern = patterns; *pattern; pattern++)
    {
      g_autofree char *name = g_strndup (*pattern, strcspn (*pattern, "="));
      GParamSpec *spec = gegl_operation_find_property (operation, name);
      g_autofree char *found
          = spec ? ggpu_test_describe_property (node, spec) : g_strdup ("nothing");

      if (!g_pattern_match_simple (*pattern, found))
        g_error ("%s has %s, not %s", operation, found, *pattern);
    }

  /* A new property belongs in the table. */
  g_free (gegl_operation_list_properties (operation, &n_properties));
  g_assert_cmpuint (n_properties, ==, g_strv_length (patterns));
}

static void
test_keys (gconstpointer data)
{
  const Contract *contract = data;
  g_autofree char *operation = g_strconcat ("ocl:", contract->name, NULL);
  g_autofree char *alias = g_strconcat ("gegl:", contract->name, NULL);

  g_assert_cmpstr (gegl_operation_get_key (alias, "name"), ==, operation);
  g_assert_true (g_str_has_prefix (gegl_operation_get_key (operation, "gimp:menu-path"),
                                   "<Image>/Filters/GPU/"));
  g_assert_nonnull (gegl_operation_get_key (operation, "gimp:menu-label"));

  /* GIMP drops a saved filter whose version differs. */
  g_assert_cmpstr (gegl_operation_get_op_version (operation), ==, "0:0");
}

int
main (int argc, char **argv)
{
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/properties", contracts, test_properties);
  ggpu_test_add_rows ("/keys", contracts, test_keys);
  return ggpu_test_main ();
}
