/* What the core needs to know of a babl format. */
#pragma once

#include "pixel/curve.h"

#include <gegl.h>

typedef enum
{
  GGPU_TYPE_U8,
  GGPU_TYPE_U16,
  GGPU_TYPE_U32,
  GGPU_TYPE_HALF,
  GGPU_TYPE_FLOAT,
  GGPU_TYPE_DOUBLE,
} GgpuType;

enum
{
  GGPU_MAX_CHANNELS = 5,
  GGPU_MAX_PIXEL_SIZE = GGPU_MAX_CHANNELS * 8,
};

typedef struct
{
  const Babl *format;
  GgpuType type;
  int channels;       /* Alpha included. */
  gboolean has_alpha; /* It is the last channel. */
  gboolean premultiplied;
  gboolean is_cmyk;
  gboolean is_ink;    /* CMYK in which a larger number is darker. */
  gboolean is_floats; /* Plain floats: see ggpu_pixel_floats(). */
  const GgpuCurve *curve;
} GgpuPixel;

int ggpu_type_size (GgpuType type);
gboolean ggpu_type_is_integer (GgpuType type);

/* The stored number that means 1. */
double ggpu_type_unit (GgpuType type);

/* `count` stored numbers, which are aligned, as doubles of the same value. */
void ggpu_type_load (GgpuType type, const void *stored, int count, double *values);

/* The reverse. Integers round to nearest and saturate, and NaN gives 0. */
void ggpu_type_store (GgpuType type, const double *values, int count, void *stored);

/* Whether the type can store a nominal number, as nearly as a float can. */
gboolean ggpu_type_holds (GgpuType type, double value);

/* Describes the format in which pixels of `format` are filtered: `format` itself where the core
 * knows its model and type, 8-bit RGB(A) for a palette, and otherwise RGB(A) float. NULL stands
 * for RGBA float. */
GgpuPixel ggpu_pixel_from_format (const Babl *format);

/* Plain floats: numbers with no colour, curve or alpha, such as a plan keeps between its steps. */
GgpuPixel ggpu_pixel_floats (int channels);

/* Plain floats may have double precision. Only maps and boxes take those. */
GgpuPixel ggpu_pixel_floats_or_doubles (int channels, gboolean is_double);

/* The same model, curve and space in another type. */
GgpuPixel ggpu_pixel_with_type (const GgpuPixel *pixel, GgpuType type);

/* The same with straight alpha, in a floating type that loses nothing. */
GgpuPixel ggpu_pixel_straightened (const GgpuPixel *pixel);

/* The same with straight alpha, unless it has alpha already. */
GgpuPixel ggpu_pixel_with_alpha (const GgpuPixel *pixel);

int ggpu_pixel_size (const GgpuPixel *pixel);

/* Whether arithmetic needs doubles: a float holds neither a u32's digits nor a double's range. */
gboolean ggpu_pixel_needs_double (const GgpuPixel *pixel);

/* Stores `color` as one pixel; NULL is transparent black. Without alpha, its colour part. */
void ggpu_pixel_store_color (const GgpuPixel *pixel, GeglColor *color, guint8 *stored);

/* Stores an opaque pixel with the nominal number `value` in every colour channel. */
void ggpu_pixel_store_value (const GgpuPixel *pixel, double value, guint8 *stored);

/* Turns one premultiplied pixel into a pixel of ggpu_pixel_straightened(), in place. */
void ggpu_pixel_straighten (const GgpuPixel *pixel, guint8 *stored);
