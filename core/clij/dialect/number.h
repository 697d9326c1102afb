/* OpenCL C's number types. */
#pragma once

#include "api/gegl-gpu.h"

enum
{
  GGPU_N_NUMBER_TYPES = GEGL_GPU_TYPE_S64 + 1,
  GGPU_MAX_VECTOR = 16,
};

typedef struct
{
  const char *nick; /* "u8" */
  const char *name; /* "uchar" */
  int size;
  gboolean is_integer;
  gboolean is_signed;
} GgpuNumberType;

const GgpuNumberType *ggpu_number_type (GeglGpuType type);

/* Reads a name such as "uchar" or "float4". */
gboolean ggpu_number_type_from_name (const char *name, GeglGpuType *type, int *length);

/* Stores one number, whatever the locale. Fails on anything but a finite number that fits. */
gboolean ggpu_number_from_text (GeglGpuType type, const char *text, void *number);

/* The number at `index` of a packed array, which need not be aligned. */
double ggpu_number_to_double (GeglGpuType type, const void *numbers, gsize index);
