#include "pixel/pixel.h"

#include "pixel/half.h"

#include <string.h>

static const struct
{
  const char *name;
  int size;
  double unit;
} types[] = {
  [GGPU_TYPE_U8] = { "u8", 1, G_MAXUINT8 },    [GGPU_TYPE_U16] = { "u16", 2, G_MAXUINT16 },
  [GGPU_TYPE_U32] = { "u32", 4, G_MAXUINT32 }, [GGPU_TYPE_HALF] = { "half", 2, 1 },
  [GGPU_TYPE_FLOAT] = { "float", 4, 1 },       [GGPU_TYPE_DOUBLE] = { "double", 8, 1 },
};

typedef enum
{
  TONE_LINEAR,
  TONE_OF_SPACE,
  TONE_PERCEPTUAL,
  TONE_INK,
  TONE_INVERTED_INK,
} Tone;

/* Colour components, from which babl's models follow: alone, with "A", and each with "a". */
typedef struct
{
  const char *components[GGPU_MAX_CHANNELS];
  Tone tone;
} Family;

static const Family families[] = {
  { { "R", "G", "B" }, TONE_LINEAR },
  { { "R'", "G'", "B'" }, TONE_OF_SPACE },
  { { "R~", "G~", "B~" }, TONE_PERCEPTUAL },
  { { "Y" }, TONE_LINEAR },
  { { "Y'" }, TONE_OF_SPACE },
  { { "Y~" }, TONE_PERCEPTUAL },
  { { "Cyan", "Magenta", "Yellow", "Key" }, TONE_INK },
  { { "cyan", "magenta", "yellow", "key" }, TONE_INVERTED_INK },
};

typedef enum
{
  OPAQUE,
  STRAIGHT,
  PREMULTIPLIED,
} Coverage;

typedef struct
{
  const Family *family;
  Coverage coverage;
  char name[16];
  char components[GGPU_MAX_CHANNELS][8];
  int channels;
} Model;

static Model
model_describe (const Family *family, Coverage coverage)
{
  Model model = { .family = family, .coverage = coverage };

  for (const char *const *full = family->components; *full; full++)
    {
      char *component = model.components[model.channels++];
      char brief[8];

      /* The names of the inks shrink to their initials, except as straight components. */
      g_snprintf (brief, sizeof brief, "%.*s%s", family->tone >= TONE_INK ? 1 : 2, *full,
                  coverage == PREMULTIPLIED ? "a" : "");
      g_strlcat (model.name, brief, sizeof model.name);
      g_strlcpy (component, coverage == PREMULTIPLIED ? brief : *full, sizeof model.components[0]);
      if (family->tone == TONE_INK && strcmp (component, "Ya") == 0)
        g_strlcpy (component, "Yea", sizeof model.components[0]); /* "Ya" is grey's. */
    }
  if (coverage != OPAQUE)
    {
      g_strlcat (model.name, "A", sizeof model.name);
      g_strlcpy (model.components[model.channels++], "A", sizeof model.components[0]);
    }
  return model;
}

static gboolean
model_find (const Babl *format, Model *model)
{
  const char *name = babl_get_name (babl_format_get_model (format));

  for (gsize i = 0; i < G_N_ELEMENTS (families); i++)
    for (Coverage coverage = OPAQUE; coverage <= PREMULTIPLIED; coverage++)
      {
        *model = model_describe (&families[i], coverage);
        if (strcmp (model->name, name) == 0)
          return TRUE;
      }
  return FALSE;
}

/* babl registers only the usual pairs of model and type, so this makes the others. */
static const Babl *
model_format (const Model *model, GgpuType type, const Babl *space)
{
  static GMutex mutex;
  const Babl *components[GGPU_MAX_CHANNELS] = { NULL };
  char name[32];

  g_snprintf (name, sizeof name, "%s %s", model->name, types[type].name);
  g_mutex_lock (&mutex);
  if (!babl_format_exists (name))
    {
      for (int i = 0; i < model->channels; i++)
        components[i] = babl_component (model->components[i]);
      babl_format_new ("name", name, babl_model (model->name), babl_type (types[type].name),
                       components[0], components[1], components[2], components[3], components[4],
                       NULL);
    }

  const Babl *format = babl_format_with_space (name, space);

  g_mutex_unlock (&mutex);
  return format;
}

static GgpuPixel
pixel_new (const Model *model, GgpuType type, const Babl *space)
{
  Tone tone = model->family->tone;

  return (GgpuPixel){
    .format = model_format (model, type, space),
    .type = type,
    .channels = model->channels,
    .has_alpha = model->coverage != OPAQUE,
    .premultiplied = model->coverage == PREMULTIPLIED,
    .is_cmyk = tone >= TONE_INK,
    .is_ink = tone == TONE_INK,
    .curve = tone == TONE_OF_SPACE     ? ggpu_curve_of_space (space)
             : tone == TONE_PERCEPTUAL ? ggpu_curve_srgb ()
                                       : ggpu_curve_linear (),
  };
}

static gboolean
type_find (const Babl *format, GgpuType *type)
{
  for (*type = GGPU_TYPE_U8; *type <= GGPU_TYPE_DOUBLE; (*type)++)
    {
      gboolean all = TRUE;

      for (int i = 0; i < babl_format_get_n_components (format); i++)
        all &= babl_format_get_type (format, i) == babl_type (types[*type].name);
      if (all)
        return TRUE;
    }
  return FALSE;
}

int
ggpu_type_size (GgpuType type)
{
  return types[type].size;
}

gboolean
ggpu_type_is_integer (GgpuType type)
{
  return type <= GGPU_TYPE_U32;
}

double
ggpu_type_unit (GgpuType type)
{
  return types[type].unit;
}

void
ggpu_type_load (GgpuType type, const void *stored, int count, double *values)
{
  for (int i = 0; i < count; i++)
    switch (type)
      {
      case GGPU_TYPE_U8:
        values[i] = ((const guint8 *)stored)[i];
        break;
      case GGPU_TYPE_U16:
        values[i] = ((const guint16 *)stored)[i];
        break;
      case GGPU_TYPE_U32:
        values[i] = ((const guint32 *)stored)[i];
        break;
      case GGPU_TYPE_HALF:
        values[i] = ggpu_half_to_float (((const guint16 *)stored)[i]);
        break;
      case GGPU_TYPE_FLOAT:
        values[i] = ((const float *)stored)[i];
        break;
      case GGPU_TYPE_DOUBLE:
        values[i] = ((const double *)stored)[i];
        break;
      }
}

static guint32
value_round (double value, double most)
{
  return value > 0 ? (guint32)(MIN (value, most) + 0.5) : 0;
}

void
ggpu_type_store (GgpuType type, const double *values, int count, void *stored)
{
  for (int i = 0; i < count; i++)
    switch (type)
      {
      case GGPU_TYPE_U8:
        ((guint8 *)stored)[i] = value_round (values[i], G_MAXUINT8);
        break;
      case GGPU_TYPE_U16:
        ((guint16 *)stored)[i] = value_round (values[i], G_MAXUINT16);
        break;
      case GGPU_TYPE_U32:
        ((guint32 *)stored)[i] = value_round (values[i], G_MAXUINT32);
        break;
      case GGPU_TYPE_HALF:
        ((guint16 *)stored)[i] = ggpu_half_from_float ((float)values[i]);
        break;
      case GGPU_TYPE_FLOAT:
        ((float *)stored)[i] = (float)values[i];
        break;
      case GGPU_TYPE_DOUBLE:
        ((double *)stored)[i] = values[i];
        break;
      }
}

gboolean
ggpu_type_holds (GgpuType type, double value)
{
  double number = value * types[type].unit;
  g_autofree void *stored = g_malloc (types[type].size);

  ggpu_type_store (type, &number, 1, stored);
  ggpu_type_load (type, stored, 1, &number);
  return (float)(number / types[type].unit) == (float)value;
}

GgpuPixel
ggpu_pixel_from_format (const Babl *format)
{
  Model model;
  GgpuType type;

  if (!format)
    format = babl_format ("RGBA float");
  if (!model_find (format, &model) || !type_find (format, &type))
    {
      gboolean palette = babl_format_is_palette (format);

      /* babl doesn't mark the alpha component of HSVA and HSLA, but only their models. */
      gboolean has_alpha = babl_format_has_alpha (format)
                           || (!palette && babl_get_model_flags (format) & BABL_MODEL_FLAG_ALPHA);

      model = model_describe (&families[palette ? TONE_OF_SPACE : TONE_LINEAR],
                              has_alpha ? STRAIGHT : OPAQUE);
      type = palette ? GGPU_TYPE_U8 : GGPU_TYPE_FLOAT;
    }
  return pixel_new (&model, type, babl_format_get_space (format));
}

static GgpuPixel
pixel_derive (const GgpuPixel *pixel, GgpuType type, gboolean straighten)
{
  Model model;

  model_find (pixel->format, &model);
  if (straighten && pixel->premultiplied)
    model = model_describe (model.family, STRAIGHT);
  return pixel_new (&model, type, babl_format_get_space (pixel->format));
}

GgpuPixel
ggpu_pixel_floats_or_doubles (int channels, gboolean is_double)
{
  static GMutex mutex; /* babl doesn't guard the making of a format. */
  static const Babl *formats[2][GGPU_MAX_CHANNELS + 1];
  const Babl **format = &formats[is_double != 0][channels];
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (!*format)
    *format = babl_format_n (babl_type (is_double ? "double" : "float"), channels);
  return (GgpuPixel){ .format = *format,
                      .type = is_double ? GGPU_TYPE_DOUBLE : GGPU_TYPE_FLOAT,
                      .channels = channels,
                      .is_floats = TRUE,
                      .curve = ggpu_curve_linear () };
}

GgpuPixel
ggpu_pixel_floats (int channels)
{
  return ggpu_pixel_floats_or_doubles (channels, FALSE);
}

GgpuPixel
ggpu_pixel_with_type (const GgpuPixel *pixel, GgpuType type)
{
  return pixel_derive (pixel, type, FALSE);
}

GgpuPixel
ggpu_pixel_straightened (const GgpuPixel *pixel)
{
  return pixel_derive (pixel, ggpu_pixel_needs_double (pixel) ? GGPU_TYPE_DOUBLE : GGPU_TYPE_FLOAT,
                       TRUE);
}

GgpuPixel
ggpu_pixel_with_alpha (const GgpuPixel *pixel)
{
  Model model;

  model_find (pixel->format, &model);
  if (!pixel->has_alpha)
    model = model_describe (model.family, STRAIGHT);
  return pixel_new (&model, pixel->type, babl_format_get_space (pixel->format));
}

int
ggpu_pixel_size (const GgpuPixel *pixel)
{
  return pixel->channels * ggpu_type_size (pixel->type);
}

gboolean
ggpu_pixel_needs_double (const GgpuPixel *pixel)
{
  return pixel->type == GGPU_TYPE_U32 || pixel->type == GGPU_TYPE_DOUBLE;
}

void
ggpu_pixel_store_color (const GgpuPixel *pixel, GeglColor *color, guint8 *stored)
{
  const Babl *rgba = babl_format ("RGBA float");
  _Alignas(16) float value[4] = { 0 }; /* Some of babl's conversions need this. */
  _Alignas(16) double aligned[GGPU_MAX_CHANNELS] = { 0 };

  if (color)
    gegl_color_get_pixel (color, rgba, value);
  if (!pixel->has_alpha)
    value[3] = 1;

  /* babl never writes the yellow of "CaMaYaKaA float", so that one is premultiplied here. */
  if (pixel->is_ink && pixel->premultiplied && pixel->type == GGPU_TYPE_FLOAT)
    {
      _Alignas(16) float inks[GGPU_MAX_CHANNELS];

      babl_process (babl_fish (rgba, ggpu_pixel_straightened (pixel).format), value, inks, 1);
      for (int i = 0; i < pixel->channels - 1; i++)
        inks[i] *= value[3];
      memcpy (stored, inks, sizeof inks);
      return;
    }
  babl_process (babl_fish (rgba, pixel->format), value, aligned, 1);
  memcpy (stored, aligned, ggpu_pixel_size (pixel));
}

void
ggpu_pixel_store_value (const GgpuPixel *pixel, double value, guint8 *stored)
{
  double numbers[GGPU_MAX_CHANNELS];
  g_autofree void *aligned = g_malloc (ggpu_pixel_size (pixel));

  for (int i = 0; i < pixel->channels; i++)
    numbers[i] = (i < pixel->channels - pixel->has_alpha ? value : 1) * types[pixel->type].unit;
  ggpu_type_store (pixel->type, numbers, pixel->channels, aligned);
  memcpy (stored, aligned, ggpu_pixel_size (pixel));
}

void
ggpu_pixel_straighten (const GgpuPixel *pixel, guint8 *stored)
{
  int last = pixel->channels - 1;
  double numbers[GGPU_MAX_CHANNELS] = { 0 };
  double doubles[GGPU_MAX_CHANNELS] = { 0 };
  float floats[GGPU_MAX_CHANNELS] = { 0 };
  g_autofree void *aligned = g_memdup2 (stored, ggpu_pixel_size (pixel));

  ggpu_type_load (pixel->type, aligned, pixel->channels, numbers);
  for (int i = 0; i <= last && numbers[last] != 0; i++)
    {
      doubles[i] = numbers[i] / (i < last ? numbers[last] : types[pixel->type].unit);
      floats[i] = (float)doubles[i];
    }
  if (ggpu_pixel_needs_double (pixel))
    memcpy (stored, doubles, sizeof doubles);
  else
    memcpy (stored, floats, sizeof floats);
}
