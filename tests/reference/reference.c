#include "families.h"
#include "reference/extend.h"
#include "reference/family.h"
#include "support/formats.h"

#define DECLARE(name) extern const RefFamily ref_family_##name;
#define ADDRESS(name) &ref_family_##name,
TEST_FAMILIES (DECLARE)

static const RefFamily *
family_find (RefSettings settings)
{
  static const RefFamily *const families[] = { TEST_FAMILIES (ADDRESS) };

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    {
      g_auto (GStrv) operations = g_strsplit (families[i]->operations, " ", -1);

      if (g_strv_contains ((const char *const *)operations, settings[0]))
        return families[i];
    }
  g_error ("%s has no reference", settings[0]);
}

static GStrv
words_new (const char *filter)
{
  GStrv words = NULL;

  g_assert_true (g_shell_parse_argv (filter, NULL, &words, NULL));
  return words;
}

const Babl *
ref_working_format (const Babl *format)
{
  static const char *const types[] = { "u8", "u16", "u32", "half", "float", "double", NULL };
  BablModelFlag known = BABL_MODEL_FLAG_GRAY | BABL_MODEL_FLAG_RGB | BABL_MODEL_FLAG_CMYK;
  gboolean has_alpha
      = babl_format_has_alpha (format) || g_pattern_match_simple ("HS?A *", babl_get_name (format));

  if (babl_format_is_palette (format))
    return babl_format_with_space (has_alpha ? "R'G'B'A u8" : "R'G'B' u8", format);
  if ((babl_get_model_flags (format) & known)
      && g_strv_contains (types, ggpu_test_type_name (format)))
    return format;
  return babl_format_with_space (has_alpha ? "RGBA float" : "RGB float", format);
}

static const Babl *
output_format (const Babl *format, RefSettings settings)
{
  g_autofree char *encoding = NULL;

  if (!ref_is (settings, "precision", "float")
      || g_str_equal (ggpu_test_type_name (format), "double"))
    return format;
  encoding = g_strconcat (babl_get_name (babl_format_get_model (format)), " float", NULL);
  return babl_format_with_space (encoding, format);
}

RefResult *
ref_result_new (const Babl *format, const GeglRectangle *extent, RefSettings settings)
{
  int channels = babl_format_get_n_components (format);
  gsize size = (gsize)extent->width * extent->height * channels;
  RefResult *result = g_malloc0 (sizeof (RefResult) + size * sizeof (RefRange));

  *result = (RefResult){ output_format (format, settings), *extent, channels };
  return result;
}

RefResult *
ref_filter_with_aux (const GgpuTestImage *input, const GgpuTestImage *aux, const char *filter,
                     RefLeeway leeway)
{
  g_auto (GStrv) own_words = words_new (filter);
  g_autoptr (GgpuTestImage) extended = ref_extend (input, (RefSettings)own_words);
  g_autofree char *text = g_strconcat (filter, extended ? REF_EXTENDED_BORDER : "", NULL);
  g_auto (GStrv) words = words_new (text);
  const RefJob job = { extended ? extended : input, aux, (RefSettings)words, leeway };
  RefResult *result = family_find (job.settings)->filter (&job);
  gsize size = (gsize)result->extent.width * result->extent.height * result->channels;

  for (gsize i = 0; i < size; i++)
    {
      result->ranges[i].low = ggpu_test_round (result->format, result->ranges[i].low);
      result->ranges[i].high = ggpu_test_round (result->format, result->ranges[i].high);
    }
  return result;
}

RefResult *
ref_filter (const GgpuTestImage *input, const char *filter, RefLeeway leeway)
{
  return ref_filter_with_aux (input, NULL, filter, leeway);
}

double
ref_cost (const char *filter)
{
  g_auto (GStrv) words = words_new (filter);

  return family_find ((RefSettings)words)->cost ((RefSettings)words);
}

char *
ref_result_judge (const RefResult *result, const GgpuTestImage *actual)
{
  const GeglRectangle *rect = &actual->extent;
  double unit = MAX (1, ggpu_test_type_levels (result->format));
  g_autofree char *first = NULL;
  gsize n_wrong = 0;

  if (actual->format != result->format)
    return g_strdup_printf ("the format is %s, not %s", babl_get_name (actual->format),
                            babl_get_name (result->format));
  if (!gegl_rectangle_contains (&result->extent, rect))
    return g_strdup ("the picture has grown");

  for (gsize i = 0; i < ggpu_test_image_size (actual); i++)
    {
      int c = (int)(i % actual->channels);
      int x = rect->x - result->extent.x + (int)(i / actual->channels % rect->width);
      int y = rect->y - result->extent.y + (int)(i / actual->channels / rect->width);
      RefRange range = result->ranges[((gsize)y * result->extent.width + x) * result->channels + c];

      if (!ref_range_holds (range, actual->values[i]) && n_wrong++ == 0)
        first = g_strdup_printf ("column %d, row %d, channel %d is %.10g, not %.10g to %.10g", x, y,
                                 c, actual->values[i] * unit, range.low * unit, range.high * unit);
    }
  return first ? g_strdup_printf ("%s (%zu of %zu values are wrong)", first, n_wrong,
                                  ggpu_test_image_size (actual))
               : NULL;
}

void
ref_assert_filtered (const GgpuTestImage *input, const char *filter, const GgpuTestImage *actual)
{
  g_autofree RefResult *result = ref_filter (input, filter, REF_LEEWAY_NONE);
  g_autofree char *fault = ref_result_judge (result, actual);

  if (fault)
    g_error ("%.200s on %s: %s", filter, babl_get_name (input->format), fault);
}
