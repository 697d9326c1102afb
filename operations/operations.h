/* The filters. Each function is the class_init() of a GgpuFilter, and has a row in module.c. */
#pragma once

#include "base/filter.h"
#include "base/kernel.h"

void ggpu_boxblur_declare (GgpuFilterClass *klass);
void ggpu_filter2d_declare (GgpuFilterClass *klass);
void ggpu_gaussian_declare (GgpuFilterClass *klass);
void ggpu_laplacian_declare (GgpuFilterClass *klass);
void ggpu_max_declare (GgpuFilterClass *klass);
void ggpu_median_declare (GgpuFilterClass *klass);
void ggpu_min_declare (GgpuFilterClass *klass);
void ggpu_morphology_declare (GgpuFilterClass *klass);
void ggpu_sobel_declare (GgpuFilterClass *klass);

/* The same for the two operations that run a user's kernel. */
void ggpu_kernel_declare (GgpuKernelOperationClass *klass);
void ggpu_kernel2_declare (GgpuKernelOperationClass *klass);
