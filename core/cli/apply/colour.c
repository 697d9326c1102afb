#include "cli/apply/colour.h"

#include "cli/apply/report.h"

enum
{
  RUN = 256, /* Pixels converted at a time. */
};

/* The filters need only its curve, and CMYK has none. NULL is sRGB. */
static const Babl *
page_space (const GgpuPage *page, const char *path)
{
  gsize size = 0;
  const char *profile = ggpu_page_blob (page, VIPS_META_ICC_NAME, &size);
  const char *problem = NULL;

  if (!profile || page->colours == GGPU_COLOURS_CMYK)
    return NULL;

  const Babl *space
      = babl_space_from_icc (profile, (int)size, BABL_ICC_INTENT_RELATIVE_COLORIMETRIC, &problem);

  if (space && !babl_space_is_cmyk (space)
      && (page->colours == GGPU_COLOURS_GREY || !babl_space_is_gray (space)))
    return space;
  ggpu_report_note (path, "babl can't use its ICC profile, so the filters assume sRGB's curve");
  return NULL;
}

static GgpuPixel
pixel_new (const char *model, const Babl *space, GgpuSamples samples)
{
  g_autofree char *name = g_strconcat (model, " float", NULL);
  const GgpuPixel floats = ggpu_pixel_from_format (babl_format_with_space (name, space));

  return ggpu_pixel_with_type (&floats, ggpu_samples_working_type (samples));
}

GgpuPixel
ggpu_page_pixel (const GgpuPage *page, const char *path)
{
  static const char *const models[][2][2] = {
    [GGPU_COLOURS_GREY] = { { "Y'", "Y'A" }, { "Y", "YA" } },
    [GGPU_COLOURS_RGB] = { { "R'G'B'", "R'G'B'A" }, { "RGB", "RGBA" } },
    [GGPU_COLOURS_CMYK] = { { "CMYK", "CMYKA" }, { "CMYK", "CMYKA" } },
  };
  const gboolean is_linear
      = vips_band_format_isfloat (page->samples.type) && !ggpu_page_has (page, VIPS_META_ICC_NAME);

  return pixel_new (models[page->colours][is_linear][page->has_alpha], page_space (page, path),
                    page->samples);
}

GgpuPixel
ggpu_page_extra_pixel (const GgpuPage *page)
{
  return pixel_new (vips_band_format_isfloat (page->samples.type) ? "Y" : "Y'", NULL,
                    page->samples);
}

/* Floats without a profile are linear in a file, and integers are not. */
static const GgpuCurve *
page_curve (const GgpuPage *page, const GgpuPixel *pixel)
{
  if (page->holds_measurements || pixel->is_cmyk || ggpu_page_has (page, VIPS_META_ICC_NAME))
    return pixel->curve;
  return vips_band_format_isfloat (page->samples.type) ? ggpu_curve_linear () : ggpu_curve_srgb ();
}

gboolean
ggpu_page_stores (const GgpuPage *page, const GgpuPixel *pixel)
{
  return ggpu_page_channels (page) == pixel->channels && page_curve (page, pixel) == pixel->curve
         && ggpu_samples_equal (page->samples, ggpu_samples_of_pixel (pixel));
}

void
ggpu_page_unpack (const GgpuPage *page, int first, const guint8 *stored, gsize count,
                  const GgpuPixel *pixel, guint8 *pixels)
{
  const gsize from_size = vips_format_sizeof (page->samples.type);
  const gsize to_size = ggpu_type_size (pixel->type), channels = ggpu_page_channels (page);
  double values[RUN];

  for (gsize at = 0; at < count; at += RUN)
    for (int c = 0; c < pixel->channels; c++)
      {
        const gsize n = MIN (RUN, count - at);

        ggpu_samples_load (page->samples, stored + (at * channels + first + c) * from_size,
                           channels, n, values);
        ggpu_samples_store (ggpu_samples_of_pixel (pixel), values, n,
                            pixels + (at * pixel->channels + c) * to_size, pixel->channels);
      }
}

gboolean
ggpu_page_pack (const GgpuPage *page, int first, guint8 *stored, gsize count,
                const GgpuPixel *pixel, const guint8 *pixels)
{
  const GgpuSamples from = ggpu_samples_of_pixel (pixel);
  const GgpuCurve *curve = page_curve (page, pixel);
  const gsize from_size = ggpu_type_size (pixel->type), channels = ggpu_page_channels (page);
  const gsize to_size = vips_format_sizeof (page->samples.type);
  const int n_colours = pixel->channels - pixel->has_alpha;
  const gboolean flattens = pixel->has_alpha && !page->has_alpha;
  const double background = page->holds_measurements || pixel->is_ink ? 0 : 1;
  gboolean is_clipped = FALSE;
  double values[RUN], alphas[RUN];

  for (gsize at = 0; at < count; at += RUN)
    {
      const gsize n = MIN (RUN, count - at);
      const guint8 *run = pixels + at * pixel->channels * from_size;

      if (flattens)
        ggpu_samples_load (from, run + n_colours * from_size, pixel->channels, n, alphas);
      for (int c = 0; c < pixel->channels - flattens; c++)
        {
          ggpu_samples_load (from, run + c * from_size, pixel->channels, n, values);
          for (gsize i = 0; c < n_colours && curve != pixel->curve && i < n; i++)
            values[i] = ggpu_curve_from_linear (curve, c,
                                                ggpu_curve_to_linear (pixel->curve, c, values[i]));
          for (gsize i = 0; flattens && i < n; i++)
            values[i] = values[i] * alphas[i] + background * (1 - alphas[i]);
          is_clipped |= ggpu_samples_store (
              page->samples, values, n, stored + (at * channels + first + c) * to_size, channels);
        }
    }
  return is_clipped;
}
