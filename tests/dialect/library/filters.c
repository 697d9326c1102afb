/* The built-in filters on images. The module's operations, which have references of their own, say
 * what is right; so these tests also use the library and the module in one process. */
#include "library.h"

#include <string.h>

typedef struct
{
  const char *name;
  const char *filter;
  const char *settings;
} Row;

static const Row rows[] = {
  { "min", "min", "" },
  { "max-custom", "max",
    "shape=custom footprint='1 1 0; 0 1 1' anchor-x=0 anchor-y=1 border=wrap" },
  { "morphology", "morphology", "mode=close radius=1 radius-y=2" },
  { "median", "median", "percentile=30 radius=1" },
  { "boxblur", "boxblur", "border=constant border-color=#408080" },
  { "gaussian", "gaussian", "sigma-y=1 border=reflect-101" },
  { "filter2d", "filter2d", "" },
  { "filter2d-flip", "filter2d",
    "kernel='1 -2 3; 4 5 6; 7 8 9' flip=true normalize=true scale=0.5 delta=0.1" },
  { "laplacian", "laplacian", "absolute=true" },
  { "sobel", "sobel", "direction=y scharr=true precision=float light=stored" },
  { "unsharp", "unsharp", "amount=2 threshold=0.05 border=reflect" },
  { "guided", "guided", "radius=3 detail=2" },
  { "bilateral", "bilateral", "sigma=1.5 tolerance=0.3" },
  { "deconvolve", "deconvolve", "size=0.8 iterations=3 damping=0.01" },
  { "despeckle", "despeckle", "specks=dark" },
  { "dehaze", "dehaze", "radius=1" },
  { "motionblur", "motionblur", "length=20 angle=30" },
  { "lensblur", "lensblur", "radius=2 blades=5 highlights=0.5" },
  { "outline", "outline", "radius=8 color=white" },
  { "extend", "max", "radius=1 radius-y=3 extend=true" },
  { "denoise", "denoise", "noise=0.2" },
  { "identity", "min", "radius=0" },
};

static GeglGpuImage *
image_filter (GeglGpuImage *image, const char *filter, const char *settings)
{
  g_autoptr (GArray) args = g_array_new (FALSE, FALSE, sizeof (GeglGpuArg));
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) pairs = NULL;
  int count = 0;

  g_shell_parse_argv (settings, &count, &pairs, NULL);
  for (int i = 0; i < count; i++)
    {
      char *equals = strchr (pairs[i], '=');
      const GeglGpuArg arg = GEGL_GPU_ARG_TEXT (pairs[i], equals + 1);

      *equals = 0;
      g_array_append_val (args, arg);
    }

  GeglGpuImage *result
      = gegl_gpu_image_filter (image, filter, (GeglGpuArg *)args->data, count, &error);
  g_assert_no_error (error);
  return result;
}

static GeglGpuImage *
image_from_picture (const GgpuTestImage *picture)
{
  g_autoptr (GeglBuffer) buffer = ggpu_test_image_to_buffer (picture);

  return gegl_gpu_image_from_buffer (device, buffer, NULL, NULL, GEGL_GPU_STORAGE_BUFFER, NULL);
}

static void
assert_picture (GeglGpuImage *image, const GgpuTestImage *picture, const char *chain)
{
  g_autoptr (GeglBuffer) buffer = gegl_gpu_image_to_buffer (image, NULL);
  g_autoptr (GgpuTestImage) actual = ggpu_test_image_new_from_buffer (buffer, NULL, NULL);
  g_autoptr (GgpuTestImage) expected = ggpu_test_filter (picture, chain);

  /* An image starts at 0, 0 even if it has grown. */
  expected->extent.x = expected->extent.y = 0;
  ggpu_test_assert_images (actual, expected, 0);
}

/* Rows of 32 pixels are filtered where they lie, and others are copied. */
static void
test_like_operation (gconstpointer data)
{
  const Row *row = data;
  g_autofree char *chain = g_strdup_printf ("gpu-%s %s", row->filter, row->settings);

  for (int width = 32; width <= 37; width += 5)
    {
      g_autoptr (GgpuTestImage) picture = ggpu_test_image_new_seeded (
          babl_format ("Y' u8"), GEGL_RECTANGLE (0, 0, width, 21), GGPU_TEST_NOISE, 2);
      g_autoptr (GeglGpuImage) image = image_from_picture (picture);
      g_autoptr (GeglGpuImage) result = image_filter (image, row->filter, row->settings);

      assert_picture (result, picture, chain);
    }
}

static void
test_chain_with_numbers (void)
{
  const float weights[] = { 0, 1, 0, 1, -3, 1, 0, 2, 0 };
  const int radius = 2;
  g_autoptr (GgpuTestImage) picture = ggpu_test_image_new_seeded (
      babl_format ("Y' u8"), GEGL_RECTANGLE (0, 0, 20, 9), GGPU_TEST_NOISE, 3);
  g_autoptr (GeglGpuImage) image = image_from_picture (picture);
  g_autoptr (GeglGpuImage) first = gegl_gpu_image_filter (
      image, "max", ARGS (GEGL_GPU_ARG_SCALAR ("radius", GEGL_GPU_TYPE_S32, &radius)), NULL);
  g_autoptr (GeglGpuImage) second = gegl_gpu_image_filter (
      first, "filter2d", ARGS (GEGL_GPU_ARG_MATRIX ("kernel", GEGL_GPU_TYPE_FLOAT, 3, 3, weights)),
      NULL);

  assert_picture (second, picture, "gpu-max radius=2 gpu-filter2d kernel='0 1 0; 1 -3 1; 0 2 0'");
}

static void
test_layers (void)
{
  for (GeglGpuStorage storage = 0; storage <= GEGL_GPU_STORAGE_BACKED; storage++)
    {
      const GeglGpuImageDesc desc = {
        .width = 3, .height = 2, .depth = 2, .layout = GEGL_GPU_LAYOUT_3D, .storage = storage
      };
      g_autofree double *ramp = ramp_new (&desc);
      g_autoptr (GeglGpuImage) image = image_new (desc, ramp);
      g_autoptr (GeglGpuImage) result = image_filter (image, "min", "radius=2 radius-y=0");

      g_assert_cmpint (gegl_gpu_image_get_desc (result)->storage, ==, storage);
      assert_image (result, (double[]){ 1, 1, 1, 4, 4, 4, 7, 7, 7, 10, 10, 10 });
    }
}

static void
test_guide (void)
{
  const GeglRectangle extent = { 0, 0, 37, 21 };
  g_autoptr (GgpuTestImage) picture
      = ggpu_test_image_new_seeded (babl_format ("Y' u8"), &extent, GGPU_TEST_NOISE, 2);
  g_autoptr (GgpuTestImage) colors
      = ggpu_test_image_new_seeded (babl_format ("R'G'B' u8"), &extent, GGPU_TEST_SLOPES, 3);
  g_autoptr (GeglGpuImage) image = image_from_picture (picture);
  g_autoptr (GeglGpuImage) guide = image_from_picture (colors);
  g_autoptr (GeglGpuImage) narrow
      = image_new ((GeglGpuImageDesc){ .width = 36, .height = 21 }, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GeglGpuImage) result = gegl_gpu_image_filter (
      image, "guided2", ARGS (GEGL_GPU_ARG_IMAGE ("aux", guide), GEGL_GPU_ARG_TEXT ("radius", "2")),
      &error);

  g_assert_no_error (error);

  g_autoptr (GeglBuffer) buffer = gegl_gpu_image_to_buffer (result, NULL);
  g_autoptr (GgpuTestImage) actual = ggpu_test_image_new_from_buffer (buffer, NULL, NULL);
  g_autoptr (GgpuTestImage) expected
      = ggpu_test_apply_with_aux (picture, colors, "gpu-guided2 radius=2");

  g_ptr_array_unref (ggpu_test_take_checked_requests ());
  ggpu_test_assert_images (actual, expected, 0);

  g_assert_null (gegl_gpu_image_filter (image, "guided2", NULL, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "aux");
  g_assert_null (
      gegl_gpu_image_filter (image, "guided2", ARGS (GEGL_GPU_ARG_IMAGE ("aux", narrow)), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "aux");
  g_assert_null (
      gegl_gpu_image_filter (image, "guided2", ARGS (GEGL_GPU_ARG_IMAGE ("aux", NULL)), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "aux");
  g_assert_null (
      gegl_gpu_image_filter (image, "guided2", ARGS (GEGL_GPU_ARG_TEXT ("aux", "1")), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "aux");
  g_assert_null (
      gegl_gpu_image_filter (image, "guided", ARGS (GEGL_GPU_ARG_IMAGE ("aux", guide)), &error));
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "aux");
}

/* Each layer has its own guide, and its own haze colour. */
static void
test_layers_stand_alone (gconstpointer filter)
{
  const GeglGpuImageDesc flat = { .width = 9, .height = 5, .format = babl_format ("Y' u8") };
  const int n_args = g_str_equal (filter, "guided2") ? 2 : 1;
  GeglGpuImageDesc deep = flat;

  deep.depth = 2;
  deep.layout = GEGL_GPU_LAYOUT_2D_ARRAY;

  g_autofree double *ramp = ramp_new (&deep);
  g_autofree double *expected = g_new (double, desc_count (&deep));

  /* The layers one by one, and then both. */
  for (int i = 0; i <= deep.depth; i++)
    {
      gsize first = i % deep.depth * desc_count (&flat);
      g_autoptr (GeglGpuImage) image = image_new (i < deep.depth ? flat : deep, ramp + first);
      const GeglGpuArg args[]
          = { GEGL_GPU_ARG_TEXT ("radius", "1"), GEGL_GPU_ARG_IMAGE ("aux", image) };
      g_autoptr (GeglGpuImage) result = gegl_gpu_image_filter (image, filter, args, n_args, NULL);
      g_autofree double *values = image_read (result);

      if (i < deep.depth)
        memcpy (expected + first, values, desc_count (&flat) * sizeof *values);
      else
        assert_image (result, expected);
    }
}

static char *
property_dup_default (GParamSpec *property)
{
  const GValue *value = g_param_spec_get_default_value (property);
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  if (G_IS_PARAM_SPEC_ENUM (property))
    return g_strdup (
        g_enum_get_value (G_PARAM_SPEC_ENUM (property)->enum_class, g_value_get_enum (value))
            ->value_nick);
  if (G_VALUE_HOLDS_DOUBLE (value))
    return g_strdup (g_ascii_dtostr (number, sizeof number, g_value_get_double (value)));
  if (G_VALUE_HOLDS_INT (value))
    return g_strdup_printf ("%d", g_value_get_int (value));
  if (G_VALUE_HOLDS_BOOLEAN (value))
    return g_strdup (g_value_get_boolean (value) ? "true" : "false");
  if (G_VALUE_HOLDS_STRING (value))
    return g_value_dup_string (value);

  char *color = NULL;

  g_object_get (gegl_param_spec_color_get_default (property), "string", &color, NULL);
  return color;
}

/* Every property that is not just for dialogs is an argument, and its default changes nothing. */
static void
test_defaults (gconstpointer data)
{
  const Row *row = data;
  const GeglGpuImageDesc desc
      = { .width = 12, .height = 11, .channels = 1, .format = babl_format ("Y' u8") };
  g_autofree char *operation = g_strconcat ("ocl:gpu-", row->filter, NULL);
  g_autoptr (GString) settings = g_string_new (NULL);
  guint count;
  g_autofree GParamSpec **properties = gegl_operation_list_properties (operation, &count);

  g_assert_cmpuint (count, >, 5);
  for (guint i = 0; i < count; i++)
    {
      g_autofree char *value = property_dup_default (properties[i]);

      if (!g_regex_match_simple ("(error|hint|more-settings)$", properties[i]->name, 0, 0))
        g_string_append_printf (settings, "%s='%s' ", properties[i]->name, value);
    }

  g_autofree double *ramp = ramp_new (&desc);
  g_autoptr (GeglGpuImage) image = image_new (desc, ramp);
  g_autoptr (GeglGpuImage) spelled = image_filter (image, row->filter, settings->str);
  g_autoptr (GeglGpuImage) plain = image_filter (image, row->filter, "");
  g_autofree double *expected = image_read (spelled);

  assert_image (plain, expected);
}

static void
test_numbers_without_effect (void)
{
  static const char *const pairs[][3] = {
    { "sobel", "scharr=true ksize=-1", "scharr=true" },
    { "min", "radius=1 radius-y=-5000", "radius=1" },
    { "min", "radius=-1 shape=custom", "shape=custom" },
    { "min", "anchor-x=-2", "" },
  };
  const GeglGpuImageDesc desc
      = { .width = 12, .height = 11, .channels = 1, .format = babl_format ("Y' u8") };
  g_autofree double *ramp = ramp_new (&desc);
  g_autoptr (GeglGpuImage) image = image_new (desc, ramp);

  for (gsize i = 0; i < G_N_ELEMENTS (pairs); i++)
    {
      g_autoptr (GeglGpuImage) odd = image_filter (image, pairs[i][0], pairs[i][1]);
      g_autoptr (GeglGpuImage) plain = image_filter (image, pairs[i][0], pairs[i][2]);
      g_autofree double *expected = image_read (plain);

      assert_image (odd, expected);
    }
}

static void
test_refusals (void)
{
  static const struct
  {
    const char *filter;
    GeglGpuArg arg;
    const char *text;
  } refusals[] = {
    { "blur", GEGL_GPU_ARG_TEXT ("radius", "1"), "no filter “blur”. There are: min, max" },
    { "gaussian", GEGL_GPU_ARG_TEXT ("radius", "1"),
      "no argument “radius”. It has: sigma, sigma-y" },
    { "gaussian", GEGL_GPU_ARG_TEXT ("sigma", "wide"), "“sigma” of gaussian: it takes one number" },
    { "gaussian", GEGL_GPU_ARG_TEXT ("sigma", "501"), "sigma is 501" },
    { "gaussian", GEGL_GPU_ARG_TEXT ("sigma", NULL), "NULL" },
    { "boxblur", GEGL_GPU_ARG_TEXT ("radius", "1.5"), "whole number" },
    { "boxblur", GEGL_GPU_ARG_TEXT ("radius", "1e10"), "from 0 to 2000" },
    { "median", GEGL_GPU_ARG_TEXT ("radius-y", "101"), "from -100 to 100" },
    { "median", GEGL_GPU_ARG_TEXT ("percentile", "-1"), "from 0 to 100" },
    { "filter2d", GEGL_GPU_ARG_TEXT ("anchor-x", "-2"), "anchor-x is -2" },
    { "laplacian", GEGL_GPU_ARG_TEXT ("ksize", "4"), "odd" },
    { "median", GEGL_GPU_ARG_TEXT ("shape", "star"), "square, disc, diamond" },
    { "sobel", GEGL_GPU_ARG_TEXT ("ksize", "33"), "ksize" },
    { "sobel", GEGL_GPU_ARG_LOCAL ("scharr", 4), "false, true" },
    { "filter2d", GEGL_GPU_ARG_TEXT ("kernel", "1 2; 3"), "“kernel” of filter2d" },
    { "filter2d", GEGL_GPU_ARG_TEXT ("kernel-file", "/nonexistent"), "/nonexistent" },
  };
  g_autoptr (GeglGpuImage) image = image_new ((GeglGpuImageDesc){ .width = 1 }, NULL);
  g_autoptr (GeglGpuImage) negative
      = image_new ((GeglGpuImageDesc){ .type = GEGL_GPU_TYPE_S8, .width = 1 }, NULL);
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_assert_null (
          gegl_gpu_image_filter (image, refusals[i].filter, &refusals[i].arg, 1, &error));
      assert_failure (&error, GEGL_GPU_ERROR_INVALID, refusals[i].text);
    }
  g_assert_null (gegl_gpu_image_filter (negative, "min", NULL, 0, &error));
  assert_failure (&error, GEGL_GPU_ERROR_UNSUPPORTED, "s8");
}

/* GEGL itself only warns, and gives cyan. */
static void
test_unknown_color (void)
{
  g_autoptr (GeglGpuImage) image = image_new ((GeglGpuImageDesc){ .width = 1 }, NULL);
  g_autoptr (GError) error = NULL;

  g_test_expect_message ("GEGL", G_LOG_LEVEL_WARNING, "*blakc*");
  g_assert_null (gegl_gpu_image_filter (
      image, "min", ARGS (GEGL_GPU_ARG_TEXT ("border-color", "blakc")), &error));
  g_test_assert_expected_messages ();
  assert_failure (&error, GEGL_GPU_ERROR_INVALID, "no such colour");
}

void
add_filter_tests (void)
{
  ggpu_test_add_rows ("/filters/like-operation", rows, test_like_operation);
  ggpu_test_add_rows ("/filters/defaults", rows, test_defaults);
  g_test_add_func ("/filters/chain-with-numbers", test_chain_with_numbers);
  g_test_add_func ("/filters/layers", test_layers);
  g_test_add_func ("/filters/guide", test_guide);
  g_test_add_data_func ("/filters/layers-have-own-guides", "guided2", test_layers_stand_alone);
  g_test_add_data_func ("/filters/layers-have-own-haze", "dehaze", test_layers_stand_alone);
  g_test_add_func ("/filters/unknown-color", test_unknown_color);
  g_test_add_func ("/filters/refusals", test_refusals);
  g_test_add_func ("/filters/numbers-without-effect", test_numbers_without_effect);
}
