/* The filters of docs/operations.md, naively, in doubles, with no code of the product's.
 *
 * A reference gives no single value but the range of those that the contract allows: the exact
 * result with its stated error, carried through the division by alpha, the output curve and the
 * rounding to the output type. */
#pragma once

#include "reference/range.h"
#include "support/image.h"

/* What the contract grants to some algorithms alone. */
typedef enum
{
  REF_LEEWAY_NONE = 0,
  REF_LEEWAY_NAN_FOR_INFINITY = 1 << 0,
  REF_LEEWAY_BLOCK_MAGNITUDE = 1 << 1, /* An FFT's error follows the whole picture's magnitude. */

  /* Less leeway, for a picture whose haziest pixels all have one colour. */
  REF_LEEWAY_EXACT_HAZE = 1 << 2,
} RefLeeway;

typedef struct
{
  const Babl *format;
  GeglRectangle extent;
  int channels;
  RefRange ranges[]; /* In the order of an image's values. */
} RefResult;

/* The format in which an image of `format` is filtered. */
const Babl *ref_working_format (const Babl *format);

/* `filter` is one operation with its settings: "gpu-min radius=3". `input` is in a working format.
 * Free the result with g_free(). */
RefResult *ref_filter (const GgpuTestImage *input, const char *filter, RefLeeway leeway);

/* The same with a second input, which is in a working format too, or NULL. */
RefResult *ref_filter_with_aux (const GgpuTestImage *input, const GgpuTestImage *aux,
                                const char *filter, RefLeeway leeway);

/* About how many values the reference reads to make one. */
double ref_cost (const char *filter);

/* NULL if `actual`, which may be a part of the picture, is allowed. Otherwise what is wrong. */
char *ref_result_judge (const RefResult *result, const GgpuTestImage *actual);

/* Fails the test unless `actual` is what `filter` may make of `input`. */
void ref_assert_filtered (const GgpuTestImage *input, const char *filter,
                          const GgpuTestImage *actual);
