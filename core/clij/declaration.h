/* What a kernel file says of itself in a comment, to be a filter of its own. docs/own-filter.md
 * defines the tags. */
#pragma once

#include "clij/dialect/script.h"
#include "clij/user-plan.h"

/* A number of the kernel, as a property: an int, a double or a boolean. */
typedef struct
{
  const char *parameter;
  GgpuProperty property;
} GgpuControl;

typedef struct
{
  const char *title;
  const char *description; /* May be NULL. */
  const char *function;
  int n_inputs;
  GArray *controls; /* Of GgpuControl: one for each of the kernel's numbers. */

  /* The margin is `margin`, plus `margin_factor` times the size of that control unless it is -1. */
  int margin;
  int margin_control;
  double margin_factor;

  GgpuKernelType type;
  GgpuLight light;
  GgpuAlpha alpha; /* What "auto" stands for. */

  GStringChunk *strings;
} GgpuDeclaration;

/* A quick look at a file's text: FALSE if it surely declares no filter. */
gboolean ggpu_text_may_declare (const char *text);

/* NULL with no error if the script declares no filter. An error names the file and the line. */
GgpuDeclaration *ggpu_declaration_read (const GgpuScript *script, GError **error);
void ggpu_declaration_free (GgpuDeclaration *declaration);

/* The plan for the controls' values in `settings`. A control that isn't there has its default. */
GgpuPlan *ggpu_declaration_plan (const GgpuDeclaration *declaration, const char *file,
                                 const GgpuCommon *common, const GgpuSettings *settings,
                                 GError **error);

/* The name of a file's operation, without "gpu-": "user-soft-glow" for Soft_Glow.cl. */
char *ggpu_declared_name (const char *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuDeclaration, ggpu_declaration_free)
