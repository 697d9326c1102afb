/* gpu-kernel and gpu-kernel2. They are not in the C library's list, which has kernels of its own.
 */
#pragma once

void ggpu_kernel_operations_register (void);
