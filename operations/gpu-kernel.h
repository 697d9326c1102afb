/* gpu-kernel and gpu-kernel2. They have no planner: base/kernel.c runs them. */
#pragma once

void ggpu_kernel_operations_register (void);
