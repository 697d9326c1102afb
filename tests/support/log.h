/* What the product says: its warnings, and its debug line for each request. Thread-safe. */
#pragma once

#include <gegl.h>

typedef struct
{
  char *line;
  char *op;
  char *backend;
  char *device;
  char *algorithm;
  GeglRectangle rect;
  int pieces;
  int bands;
  int compiles;
  int queued;
} GgpuTestRequest;

/* Turns GEGL_GPU_DEBUG on, and keeps its lines off stderr unless the test runs with --verbose.
 * Each new device's name goes into the test's output. */
void ggpu_test_log_init (void);

/* NULL unless `line` is a debug line. */
GgpuTestRequest *ggpu_test_request_new (const char *line);
void ggpu_test_request_free (GgpuTestRequest *request);

/* The GgpuTestRequests since the last call. */
GPtrArray *ggpu_test_take_requests (void);

/* "opencl" where GEGL_GPU_DEVICE asks for an OpenCL device, and otherwise "native". */
const char *ggpu_test_backend (void);

/* The same, but fails unless there is a request and all ran on ggpu_test_backend(). A mere copy
 * needs no device. */
GPtrArray *ggpu_test_take_checked_requests (void);

/* Between these two the product's warnings are collected, and don't end the test. */
void ggpu_test_warnings_begin (void);
GStrv ggpu_test_warnings_end (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuTestRequest, ggpu_test_request_free)
