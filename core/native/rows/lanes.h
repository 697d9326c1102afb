/* The stages of step.h in vectors of floats, for a codec that `is_vector`. Each stage is a pass
 * over a chunk; `n` is a multiple of GGPU_LANES. */
#pragma once

#include "native/isa.h"
#include "native/rows/codec.h"

#define ggpu_lanes_read GGPU_ISA (ggpu_lanes_read)
#define ggpu_lanes_write GGPU_ISA (ggpu_lanes_write)

/* `stored` and `ahead` are the `pixels` and `ahead` of a GgpuSpan. */
void ggpu_lanes_read (const GgpuCodec *codec, const guint8 *stored, gssize ahead, int n,
                      float *values);

/* Leaves stored pixels at the start of `values`. `centre` is for a codec that `converts_centre`. */
void ggpu_lanes_write (const GgpuCodec *codec, float *values, const guint8 *centre, int n);
