/* Which pixels a user's kernel gets, and in what format. For user-kernel.c. */
#pragma once

#include "clij/user-kernel.h"

GgpuAlpha ggpu_kernel_settings_alpha (const GgpuKernelSettings *settings);

/* The pixels in which an input travels to the device: its own, unless the settings want another
 * curve or straight alpha, or aux has another colour model. */
GgpuPixel ggpu_kernel_settings_pixel (const GgpuKernelSettings *settings, int input);

/* The type of the kernel's numbers for an input. */
GgpuType ggpu_kernel_settings_type (const GgpuKernelSettings *settings, int input);

/* The image that the kernel gets of an input, to make `rect`. That of aux starts where the input's
 * does, so it may reach outside aux. */
GeglRectangle ggpu_kernel_settings_window (const GgpuKernelSettings *settings, int input,
                                           const GeglRectangle *rect);
