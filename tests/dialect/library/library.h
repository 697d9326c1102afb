/* What the tests of the public library share. They use gegl-gpu.h alone, as a user's program does.
 */
#pragma once

#include "support/support.h"

#include <gegl-gpu.h>

/* The device of GEGL_GPU_DEVICE. */
extern GeglGpuDevice *device;

/* An array of GeglGpuArg and its length. */
#define ARGS(...)                      \
  (const GeglGpuArg[]){ __VA_ARGS__ }, \
      (int)(sizeof ((const GeglGpuArg[]){ __VA_ARGS__ }) / sizeof (GeglGpuArg))

#define NEAREST "__constant sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"

/* These end the test if they fail. Values are the stored numbers, and may be NULL for zeros. */
GeglGpuImage *image_new (GeglGpuImageDesc desc, const double *values);
double *image_read (GeglGpuImage *image);
GeglGpuKernel *kernel_new (const char *source, const char *function);
void kernel_run (GeglGpuKernel *kernel, const GeglGpuLaunch *launch, const GeglGpuArg *args,
                 int n_args);

gsize desc_count (const GeglGpuImageDesc *desc);

/* 1, 2, 3 and so on, starting again after 100. */
double *ramp_new (const GeglGpuImageDesc *desc);

void assert_image (GeglGpuImage *image, const double *expected);

/* Fails unless `*error` has the code and holds `text`; then clears it. */
void assert_failure (GError **error, GeglGpuError code, const char *text);

void add_image_tests (void);
void add_filter_tests (void);
void add_argument_tests (void);
void add_launch_tests (void);
void add_placeholder_tests (void);
