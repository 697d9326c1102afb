/* The numbers in a file, and the nominal ones that filters work on, where 1 is white. */
#pragma once

#include "pixel/pixel.h"

#include <vips/vips.h>

typedef struct
{
  VipsBandFormat type; /* Not complex. */
  double unit;         /* The number that means 1. */
} GgpuSamples;

/* The unit is an integer type's greatest number, and otherwise 1. */
GgpuSamples ggpu_samples_of_type (VipsBandFormat type);
GgpuSamples ggpu_samples_of_pixel (const GgpuPixel *pixel);

/* The type in which they are filtered. The core has no signed integers, so those become floats. */
GgpuType ggpu_samples_working_type (GgpuSamples samples);

gboolean ggpu_samples_equal (GgpuSamples a, GgpuSamples b);

/* For example "16-bit signed integers". */
const char *ggpu_samples_name (GgpuSamples samples);

/* `count` samples, `step` samples apart, as nominal numbers. */
void ggpu_samples_load (GgpuSamples samples, const void *stored, gsize step, gsize count,
                        double *values);

/* The reverse, which rounds. Returns whether a number had to be clipped. */
gboolean ggpu_samples_store (GgpuSamples samples, const double *values, gsize count, void *stored,
                             gsize step);
