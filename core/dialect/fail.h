/* Short ways to fail: each sets the error and is FALSE. */
#pragma once

#include "error.h"

#define ggpu_fail_with(error, code, ...) \
  (g_set_error (error, GGPU_ERROR, code, __VA_ARGS__), ggpu_false ())
#define ggpu_fail(error, ...) ggpu_fail_with (error, GGPU_ERROR_SETTINGS, __VA_ARGS__)

/* A call, so that the macros may be statements too. */
static inline gboolean
ggpu_false (void)
{
  return FALSE;
}
