/* The executor: runs any plan on any rectangle, on the back end that GEGL_GPU_DEVICE chooses. */
#pragma once

#include "plan/plan.h"

/* What a plan's reductions have found in a picture. Its owner clears `is_known` when the picture
 * changes, or the plan does and ggpu_plans_measure_alike() is false. */
typedef struct
{
  gboolean is_known;
  double measured[GGPU_FORMULA_NUMBERS];
} GgpuStatistics;

typedef struct
{
  const char *name; /* For the debug line. */
  const GgpuPlan *plan;
  GeglBuffer *input;        /* Holds ggpu_plan_required() of `rect`, in any format. */
  GeglBuffer *aux;          /* For a plan with two sources: likewise, as far as aux reaches. */
  GeglRectangle aux_bounds; /* Beyond these, its edge repeats. */
  GeglRectangle bounds;     /* The picture's; may be the infinite plane. */
  GeglRectangle rect;       /* What to make: inside the output bounds; all for a whole plan. */
  GeglBuffer *output;       /* Not `input`. Fastest in the plan's output format. */

  GgpuStatistics *statistics;  /* Optional: keeps them from one request to the next. */
  gboolean has_fixed_settings; /* No slider will call for the neighbours of its programs. */

  /* Optional. Called on the caller's thread, and only for work that takes several pieces. */
  void (*progress) (double fraction, gpointer data);
  gpointer progress_data;
} GgpuRequest;

/* Thread-safe. A device's failure is mended here and reported with one warning, so this fails only
 * when the host is out of memory. Only a custom step, which has no C path, fails with its device.
 */
gboolean ggpu_run (const GgpuRequest *request, GError **error);

/* Under "auto", gets a device and its programs ready for such a request in the background, as
 * running it would. Returns whether that is still going on. It needs no buffers. */
gboolean ggpu_run_prepare (const GgpuRequest *request);
