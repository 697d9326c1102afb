/* The core's error domain, and short ways to fail. */
#pragma once

#include <glib.h>

#define GGPU_ERROR (ggpu_error_quark ())

typedef enum
{
  GGPU_ERROR_SETTINGS,    /* A setting, kernel text or file that the user can mend. */
  GGPU_ERROR_MEMORY,      /* Host or device memory ran out; a smaller piece may fit. */
  GGPU_ERROR_UNSUPPORTED, /* The device is healthy but lacks something that this work needs. */
  GGPU_ERROR_NO_DEVICE,   /* There is no loader, no driver or no such device. */
  GGPU_ERROR_BUILD,       /* An OpenCL program did not compile; the message holds the log. */
  GGPU_ERROR_DEVICE,      /* Any other OpenCL failure. */
  GGPU_ERROR_NOT_READY,   /* A program is still to be compiled, and the caller won't wait. */
} GgpuError;

GQuark ggpu_error_quark (void);

/* Each sets the error and is FALSE. */
#define ggpu_fail_with(error, code, ...) \
  (g_set_error (error, GGPU_ERROR, code, __VA_ARGS__), ggpu_false ())
#define ggpu_fail(error, ...) ggpu_fail_with (error, GGPU_ERROR_SETTINGS, __VA_ARGS__)

/* A call, so that the macros may be statements too. */
static inline gboolean
ggpu_false (void)
{
  return FALSE;
}
