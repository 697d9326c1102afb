/* Checks an argument against its parameter, and makes the bytes that OpenCL wants of it. Failures
 * are GGPU_ERROR_SETTINGS; the caller says which argument it was. */
#pragma once

#include "clij/dialect/signature.h"

enum
{
  GGPU_N_SAMPLERS = 2 * GEGL_GPU_SAMPLER_NORMALIZED
};

/* Whether `arg` is well formed in itself. */
gboolean ggpu_argument_check (const GeglGpuArg *arg, GError **error);

/* The bytes at `data` that a checked argument of numbers, text or bytes spans. */
gsize ggpu_argument_size (const GeglGpuArg *arg);

/* Whether the parameter can take a checked argument of this kind. */
gboolean ggpu_argument_check_kind (const GeglGpuArg *arg, const GgpuParameter *parameter,
                                   GError **error);

/* For numbers, text or bytes that passed both checks: the value of the parameter, or the memory
 * that it points to. Its `pixel_of` is not read: the caller fills in that type. */
GBytes *ggpu_value_new (const GeglGpuArg *arg, const GgpuParameter *parameter,
                        gboolean double_as_float, GError **error);
