/* Compares sampled values of a result with a naive reference, before the result is timed. */
#pragma once

#include "job.h"

#include <gegl.h>

/* NULL if the samples are right, else what is wrong. The job's fields:
 *   reduce     sum, min, median or top-hat; or steps, for a chain whose filters, between `|`, must
 *              give what they give one at a time; or reference, to judge the top left corner by
 *              tests/reference; or nothing, for no check
 *   reach      for reference: how far the filter looks
 *   window     a file that ends with side × side doubles: weights, or non-zero for a member
 *   side       odd
 *   light      stored, linear or perceptual
 *   alpha      separate, weighted or keep
 *   tolerance  beyond the output type's rounding */
char *bench_check (BenchJob *job, GeglBuffer *input, GeglBuffer *output);
