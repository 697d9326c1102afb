/* Tone curves: how stored numbers relate to linear light. */
#pragma once

#include <babl/babl.h>
#include <glib.h>

typedef enum
{
  GGPU_CURVE_LINEAR,
  GGPU_CURVE_SRGB,  /* Its straight toe continues below 0. */
  GGPU_CURVE_GAMMA, /* |v| ^ gamma, with the sign of v. */
  GGPU_CURVE_TABLE, /* Sampled from babl, for each channel. */
} GgpuCurveKind;

/* The knots of a table: GGPU_CURVE_UNIT equal steps from 0 to 1, then GGPU_CURVE_OCTAVE equal
 * steps in each of GGPU_CURVE_OCTAVES doublings. The last step continues for ever. Below 0 so does
 * a straight toe, and any other curve follows by odd symmetry about its first knot. */
enum
{
  GGPU_CURVE_UNIT = 65535,
  GGPU_CURVE_OCTAVE = 512,
  GGPU_CURVE_OCTAVES = 16,
  GGPU_CURVE_KNOTS = GGPU_CURVE_UNIT + GGPU_CURVE_OCTAVE * GGPU_CURVE_OCTAVES + 1,
};

/* Where floats go to the sRGB curve, a finite number below this is taken for this, since the toe's
 * slope would make it infinite. kernels/curve.h gets it too. */
#define GGPU_CURVE_LEAST_FLOAT (-2.6e37F)

/* Curves are interned and live for ever, so equal curves are equal pointers. */
typedef struct
{
  GgpuCurveKind kind;
  double gamma;
  const float *table;   /* 3 channels of GGPU_CURVE_KNOTS strictly rising linear values. */
  double toe;           /* A table's slope below 0, or 0 for odd symmetry. */
  gboolean has_plateau; /* A float's rounding could turn one 16-bit level into the next. */
} GgpuCurve;

const GgpuCurve *ggpu_curve_linear (void);
const GgpuCurve *ggpu_curve_srgb (void);

/* The curve of R'G'B' or Y' in `space`. */
const GgpuCurve *ggpu_curve_of_space (const Babl *space);

/* Each is the exact inverse of the other. NaN and infinity pass through. */
double ggpu_curve_to_linear (const GgpuCurve *curve, int channel, double value);
double ggpu_curve_from_linear (const GgpuCurve *curve, int channel, double value);

typedef gpointer (*GgpuCurveTableNew) (const GgpuCurve *from, const GgpuCurve *to);

/* What `table_new` makes of these curves. It is called once for them, and its result lives for
 * ever. */
gconstpointer ggpu_curve_intern_table (GgpuCurveTableNew table_new, const GgpuCurve *from,
                                       const GgpuCurve *to);

/* For u8 (`levels` 256) or u16 (65536): 3 channels of `levels` nominal values, each the stored
 * level taken from the curve `from` to the curve `to`. The table lives for ever. */
const float *ggpu_curve_lookup_table (const GgpuCurve *from, const GgpuCurve *to, int levels);
