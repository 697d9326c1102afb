/* The base of gpu-kernel and gpu-kernel2. */
#pragma once

#include "base/operation.h"

#define GGPU_TYPE_KERNEL_OPERATION (ggpu_kernel_operation_get_type ())
G_DECLARE_DERIVABLE_TYPE (GgpuKernelOperation, ggpu_kernel_operation, GGPU, KERNEL_OPERATION,
                          GgpuOperation)

struct _GgpuKernelOperationClass
{
  GgpuOperationClass parent_class;
  gboolean has_aux;
};

/* Makes a subclass whose class_init() is `declare`. */
void ggpu_kernel_operation_register (const char *type_name,
                                     void (*declare) (GgpuKernelOperationClass *klass));
