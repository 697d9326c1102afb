/* The base of gpu-kernel and gpu-kernel2. */
#pragma once

#include "gegl/operation.h"

#define GGPU_TYPE_KERNEL_OPERATION (ggpu_kernel_operation_get_type ())
G_DECLARE_DERIVABLE_TYPE (GgpuKernelOperation, ggpu_kernel_operation, GGPU, KERNEL_OPERATION,
                          GgpuOperation)

struct _GgpuKernelOperationClass
{
  GgpuOperationClass parent_class;
};
