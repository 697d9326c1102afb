/* The stages of step.h in doubles, for any pixels. lanes.h is faster where it applies. */
#pragma once

#include "native/rows/codec.h"

/* `n` is at most GGPU_CHUNK. */
void ggpu_stages_read (const GgpuCodec *codec, const guint8 *stored, int n, void *values);

/* Leaves stored pixels at the start of `values`. `centre` is for a codec that `converts_centre`. */
void ggpu_stages_write (const GgpuCodec *codec, void *values, const guint8 *centre, int n);
