/* The groups of properties that several operations have: how each is declared, and how it is read
 * for a planner. */
#pragma once

#include "base/declare.h"
#include "filters/filters.h"

/* `visible` is as in GgpuControl, here and below. */
void ggpu_declare_alpha (gpointer klass);
void ggpu_declare_precision (gpointer klass);
void ggpu_declare_light (gpointer klass, const char *visible);

/* border, border-color, alpha, precision and error, which end every filter's list. */
void ggpu_declare_common (gpointer klass);
GgpuCommon ggpu_common_read (GgpuOperation *operation, const Babl *format);

/* anchor-x and anchor-y. */
void ggpu_declare_anchor (gpointer klass, const char *visible);

/* radius and radius-y, as doubles or, with no `digits`, as ints. */
void ggpu_declare_radii (gpointer klass, double initial, double maximum, int digits,
                         const char *visible);

/* The radii and a square, disc or diamond. */
void ggpu_declare_plain_window (gpointer klass, double maximum);
GgpuWindow ggpu_plain_window_read (GgpuOperation *operation);

/* The same, or a footprint with its anchor. Clear `window` afterwards, also after a failure. */
void ggpu_declare_window (gpointer klass);
gboolean ggpu_window_read (GgpuOperation *operation, GgpuWindow *window, GError **error);
void ggpu_window_clear (GgpuWindow *window);

/* scale and delta, and `absolute` for a derivative. */
void ggpu_declare_response (gpointer klass, gboolean is_derivative);
GgpuResponse ggpu_response_read (GgpuOperation *operation);

void ggpu_declare_ksize (gpointer klass, int initial, const char *visible);

/* The range of a Gaussian's standard deviation. */
GgpuRange ggpu_sigma_range (double initial);

/* For the vertical twin of a property, which follows the other while it is negative. */
GgpuRange ggpu_range_following (GgpuRange range);

/* Reads the kernel text in a property; the error names the property. */
GgpuMatrix *ggpu_matrix_read (GgpuOperation *operation, const char *property, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuWindow, ggpu_window_clear)
