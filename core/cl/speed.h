/* How fast a GPU calculates. That is measured when it first starts, and kept for a week in the
 * cache of programs. Thread-safe. */
#pragma once

#include "cl/context.h"

/* Multiply-adds in a second, or 0 if the device has not been measured. */
double ggpu_speed_get (const GgpuDevice *device);

/* Takes the speed from the cache, if it is there. */
void ggpu_speed_recall (GgpuDevice *device);

/* Measures a GPU that has no speed yet, which takes some tens of milliseconds. */
gboolean ggpu_speed_measure (GgpuContext *context, GError **error);

/* If several GPUs match `wanted`, starts and stops those that have no speed yet, so that
 * ggpu_device_choose() finds the fastest. */
void ggpu_speed_compare (const char *wanted);

/* A low estimate of the operations that the filters' kernels do in a second. */
double ggpu_speed_of_kernels (const GgpuDevice *device);
