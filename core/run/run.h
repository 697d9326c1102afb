/* The executor: runs any plan on any rectangle, on the back end that GEGL_GPU_DEVICE chooses. */
#pragma once

#include "plan/plan.h"

typedef struct
{
  const char *name; /* For the debug line. */
  const GgpuPlan *plan;
  GeglBuffer *input;    /* Holds ggpu_plan_required() of `rect`, in any format. */
  GeglRectangle bounds; /* The picture's; may be the infinite plane. */
  GeglRectangle rect;   /* What to make; inside `bounds`. */
  GeglBuffer *output;   /* In the plan's output format. Not `input`. */

  /* Optional. Called on the caller's thread, and only for work that takes several pieces. */
  void (*progress) (double fraction, gpointer data);
  gpointer progress_data;
} GgpuRequest;

/* Thread-safe. A device's failure is mended here and reported with one warning, so this fails only
 * when the host is out of memory. */
gboolean ggpu_run (const GgpuRequest *request, GError **error);
