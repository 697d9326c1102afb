/* Kernels and footprints as lists of their non-zero cells. */
#pragma once

#include "reference/settings.h"

typedef struct
{
  int dx;
  int dy;
  double weight;
} RefTap;

/* A GArray of RefTap. */
typedef GArray RefTaps;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefTaps, g_array_unref)

static inline const RefTap *
ref_tap (const RefTaps *taps, guint index)
{
  return &g_array_index (taps, RefTap, index);
}

double ref_taps_sum (const RefTaps *taps);
double ref_taps_sum_magnitudes (const RefTaps *taps);
void ref_taps_reflect (RefTaps *taps);

/* gpu-filter2d's kernel, after `flip` and `normalize`. */
RefTaps *ref_taps_kernel (RefSettings settings);

/* The window of a rank filter. */
RefTaps *ref_taps_window (RefSettings settings);

/* One of the two passes of a box blur or a Gaussian. */
RefTaps *ref_taps_box (int radius, gboolean vertical);
RefTaps *ref_taps_gaussian (double sigma, gboolean vertical);

RefTaps *ref_taps_laplacian (RefSettings settings);
RefTaps *ref_taps_sobel (RefSettings settings, gboolean vertical);

/* The place from 0 to `size` - 1 that a position stands for, or -1 if there is none. */
int ref_border_map (const char *border, int position, int size);
