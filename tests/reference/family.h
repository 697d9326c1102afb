/* What a family of filters supplies: reference/NAME.c defines `const RefFamily ref_family_NAME`. */
#pragma once

#include "reference/reference.h"
#include "reference/settings.h"

typedef struct
{
  const GgpuTestImage *input;
  const GgpuTestImage *aux; /* Or NULL. */
  RefSettings settings;
  RefLeeway leeway;
} RefJob;

typedef struct
{
  const char *operations;                   /* With spaces between. */
  RefResult *(*filter) (const RefJob *job); /* The caller rounds it to the output's type. */
  double (*cost) (RefSettings settings);    /* See ref_cost(). */
} RefFamily;

/* A result of zeros in `format`, or in float if `precision` says so. */
RefResult *ref_result_new (const Babl *format, const GeglRectangle *extent, RefSettings settings);
