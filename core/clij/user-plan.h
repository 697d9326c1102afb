/* The planner for users' kernels. docs/own-filter.md defines the settings. */
#pragma once

#include "filters/common.h"

enum
{
  GGPU_KERNEL_MOST_MARGIN = 2000
};

/* Stored in users' files by number: only append. */
typedef enum
{
  GGPU_KERNEL_TYPE_INPUT,
  GGPU_KERNEL_TYPE_U8,
  GGPU_KERNEL_TYPE_U16,
  GGPU_KERNEL_TYPE_FLOAT,
} GgpuKernelType;

typedef struct
{
  const char *file;
  const char *function;
  int n_inputs;
  const char *args;
  int margin; /* -1 for the whole picture. */
  GgpuKernelType type;
} GgpuKernelSettings;

/* A plan of one custom step. Unlike other planners, it reads a file, starts a device and compiles,
 * unless the previous plan has done so, and it may fail for those reasons too. */
GgpuPlan *ggpu_user_plan_new (const GgpuCommon *common, const GgpuKernelSettings *settings,
                              GError **error);
