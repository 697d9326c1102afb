/* Takes floats from one tone curve to another, in vectors. */
#pragma once

#include "native/rows/codec.h"

#define ggpu_tone_convert GGPU_ISA (ggpu_tone_convert)

/* Applies the codec's `decoding` or `encoding` to the colour among `count` values, which are whole
 * vectors of pixels, and copies alpha. `to` may be `from`. `ahead` is as in GgpuSpan, or 0. */
void ggpu_tone_convert (const GgpuCodec *codec, const GgpuVectorCurve *transfers, const float *from,
                        gssize ahead, int count, float *to);
