#include "pixel/placeholders.h"

/* Halves are only ever stored, and doubles are ranked by their bits, so both travel as integers:
 * neither needs an extension until a kernel calculates with it. */
static const struct
{
  const char *name;
  const char *storage;
} types[] = {
  [GGPU_TYPE_U8] = { "U8", "uchar" },       [GGPU_TYPE_U16] = { "U16", "ushort" },
  [GGPU_TYPE_U32] = { "U32", "uint" },      [GGPU_TYPE_HALF] = { "HALF", "ushort" },
  [GGPU_TYPE_FLOAT] = { "FLOAT", "float" }, [GGPU_TYPE_DOUBLE] = { "DOUBLE", "ulong" },
};

static const char template[]
    = "#define IMAGE_$_TYPE const int4 $_shape, __global %s uchar *restrict\n"
      "#define IMAGE_$_FORMAT FORMAT_%s\n"
      "#define IMAGE_$_PIXEL_TYPE %s\n"
      "#define IMAGE_$_CHANNELS %d\n"
      "#define IMAGE_$_PIXEL_SIZE %d\n"
      "#define IMAGE_$_UNIT %uU\n"
      "#define IMAGE_$_VECTOR_TYPE VECTOR (IMAGE_$_PIXEL_TYPE, IMAGE_$_CHANNELS)\n"
      "#define READ_$_PIXEL(image, x, y) READ_PIXEL ($, image, x, y)\n"
      "#define WRITE_$_PIXEL(image, x, y, pixel) WRITE_PIXEL ($, image, x, y, pixel)\n";

int
ggpu_placeholder_lanes (const GgpuPixel *pixel)
{
  return pixel->channels <= 2 ? pixel->channels : pixel->channels <= 4 ? 4 : 8;
}

void
ggpu_placeholders_append (GString *text, const char *name, const GgpuPixel *pixel,
                          gboolean is_output)
{
  g_autoptr (GString) lines = g_string_new (NULL);

  g_string_printf (lines, template, is_output ? "" : "const", types[pixel->type].name,
                   types[pixel->type].storage, pixel->channels, ggpu_pixel_size (pixel),
                   (guint)ggpu_type_unit (pixel->type));
  g_string_replace (lines, "$", name, 0);
  g_string_append (text, lines->str);
}
