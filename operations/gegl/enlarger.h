/* Decides how much to make when a host asks for a rectangle. Not thread-safe.
 *
 * Hosts ask for small chunks. Each costs its halo, and on a GPU a trip, so it can be far cheaper to
 * make the later chunks along with it and keep them. But the host may never ask for those, and it
 * can't cancel a request. So a request grows only in step with the work that the host has asked for
 * since the last change, only within the area that an edit has affected, and only up to less than
 * a second. */
#pragma once

#include "gegl/results.h"
#include "plan/plan.h"

enum
{
  GGPU_MOST_EDITS = 16
};

/* What is known of the host's requests. All zeros at first, and after the whole result changes. */
typedef struct
{
  /* Since the last change: the pixels made, and their cost by ggpu_plan_work(). */
  double pixels;
  double work;
  GeglRectangle last_made;
  double pixels_ahead; /* Made, but not yet asked for. */

  /* Measured, including the nodes before ours. 0 until then. */
  double seconds_per_pixel;
  double seconds_per_work;

  GeglRectangle edits[GGPU_MOST_EDITS]; /* The areas that they affected, the latest first. */
} GgpuEnlarger;

/* The filter that is asked. */
typedef struct
{
  const GgpuPlan *plan;
  gboolean is_measured; /* Its reductions have been made. */
  GeglRectangle bounds; /* The input's. */
  const GgpuResults *results;
  gboolean has_stored_input; /* No node before it has work to do. */
  gboolean is_on_gpu;
  int n_threads;
} GgpuWorkload;

/* Part of the result has changed. */
void ggpu_enlarger_note_edit (GgpuEnlarger *enlarger, const GeglRectangle *affected);

/* What to make: a rectangle of the output that contains `needed`. */
GeglRectangle ggpu_enlarger_choose (const GgpuEnlarger *enlarger, const GgpuWorkload *workload,
                                    const GeglRectangle *needed);

/* Whether a result should be kept even if it is no larger than the request. A wide filter after
 * ours asks for much the same pixels again with each of its chunks. */
gboolean ggpu_enlarger_expects_again (const GgpuEnlarger *enlarger, const GgpuWorkload *workload,
                                      const GeglRectangle *rect);

/* A request for `asked` has made `made`, which may be empty. `seconds` is 0 if a later node does
 * the work. Returns the least time that the answer should take, which is nearly always 0.
 *
 * GIMP sizes each chunk by the time that the last ones took. After a few answers that were made
 * ahead, it would ask for up to 4096×4096 pixels of a slow filter at once, and could not be
 * cancelled for as long as those take. So while much work is left, such answers take a small part
 * of the time that they save. */
double ggpu_enlarger_note_request (GgpuEnlarger *enlarger, const GgpuWorkload *workload,
                                   const GeglRectangle *asked, const GeglRectangle *made,
                                   double seconds);
