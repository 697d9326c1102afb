/* What a kernel must be, from whichever kind of file. Failures are GGPU_ERROR_SETTINGS. */
#pragma once

#include "plan/matrix.h"

/* Fails unless both sides are from 1 to GGPU_MATRIX_MAX_SIDE. */
gboolean ggpu_matrix_check_size (gint64 width, gint64 height, GError **error);
gboolean ggpu_matrix_check_finite (const GgpuMatrix *matrix, GError **error);
