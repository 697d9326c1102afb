/* Between stored pixels and the numbers that are filtered. */
#pragma once

#include "reference/curve.h"
#include "reference/reference.h"
#include "reference/settings.h"

#define REF_ACCURACY 1e-5

enum
{
  REF_MAX_CHANNELS = 5
};

typedef enum
{
  REF_ALPHA_WEIGHTED,
  REF_ALPHA_SEPARATE, /* Also where there is no alpha. */
  REF_ALPHA_KEEP,
  REF_ALPHA_ONLY,
} RefAlpha;

typedef struct
{
  int channels;
  int colors; /* Alpha, if any, is channel `colors`. */
  gboolean is_ink;
  gboolean reads_premultiplied;
  gboolean writes_premultiplied;
  RefAlpha alpha;
  RefCurve curve;
  RefCurve light;
  double gain;
  double delta;
  gboolean absolute;
} RefTone;

/* `alpha` and `light` are what `auto` means. */
RefTone ref_tone_new (const Babl *format, RefSettings settings, RefAlpha alpha, const char *light);

/* The stored pixel of the borders `constant` and `value`. Others leave `stored` alone. */
void ref_border_pixel (const Babl *format, RefSettings settings, double *stored);

void ref_tone_straighten (const RefTone *tone, const double *stored, double *straight);
void ref_tone_read (const RefTone *tone, const double *stored, double *working);

/* Turns filtered numbers into stored ones, not yet rounded. `centre` is the input's pixel. */
void ref_tone_write (const RefTone *tone, RefRange *pixel, const double *centre);

/* The families of filters. They fill `result`, and leave the rounding to the caller. */
void ref_filter_linear (const GgpuTestImage *input, RefSettings settings, RefLeeway leeway,
                        RefResult *result);
void ref_filter_rank (const GgpuTestImage *input, RefSettings settings, RefResult *result);
double ref_cost_linear (RefSettings settings);
