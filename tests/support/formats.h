/* Pixel formats by name, and their numbers. */
#pragma once

#include <gegl.h>

/* A babl encoding, optionally followed by `@` and a space of spaces.h: "R'G'B'A u16@ProPhoto".
 * "palette" and "palette-alpha" are indexed formats of 256 colours. */
const Babl *ggpu_test_format (const char *name);

/* The name of the format's component type, such as "u8" or "half". */
const char *ggpu_test_type_name (const Babl *format);

/* The stored number that means 1 in an integer format; 0 for the floating ones. */
double ggpu_test_type_levels (const Babl *format);

/* The nearest nominal value that the format holds. Integers saturate, and take NaN as 0. */
double ggpu_test_round (const Babl *format, double value);

/* Between `n` stored components and nominal values. No curve or alpha is touched. */
void ggpu_test_decode (const Babl *format, const void *stored, double *values, gsize n);
void ggpu_test_encode (const Babl *format, const double *values, void *stored, gsize n);
