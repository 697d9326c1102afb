/* Serves a filter's requests: from the results that it keeps, by running its plan on as much as
 * enlarger.h advises, or by handing the work on along a chain. Thread-safe.
 *
 * GEGL takes a request in two turns. First it asks each node what input it needs, and then it has
 * each one process that. The work is chosen in the first turn, and held for the second. */
#pragma once

#include "gegl/operation.h"
#include "run/run.h"

typedef struct GgpuServer GgpuServer;

/* The filter as a request finds it. */
typedef struct
{
  GgpuPlan *plan; /* NULL if the settings are bad. */
  const Babl *output_format;
  GeglRectangle output_bounds;
  GeglRectangle bounds;
  GeglRectangle aux_bounds;
  GgpuStatistics *statistics;
} GgpuFilterState;

/* The filter that reads this one and is about to be processed too. All zeros if there is none. */
typedef struct
{
  const char *name;
  const GgpuPlan *plan;
} GgpuNextFilter;

GgpuServer *ggpu_server_new (GgpuOperation *operation);
void ggpu_server_free (GgpuServer *server);

/* The result has changed in `rect`, or everywhere if that is NULL. */
void ggpu_server_forget (GgpuServer *server, const GeglRectangle *rect);

gboolean ggpu_server_keeps_results (GgpuServer *server);

/* Starts the calling thread's request. */
void ggpu_server_open (GgpuServer *server, const GgpuFilterState *state, const GeglRectangle *roi);

/* These two serve `roi` as it is if that is not the open request. */
GeglRectangle ggpu_server_required (GgpuServer *server, const GgpuFilterState *state,
                                    const char *pad, const GeglRectangle *roi);
gboolean ggpu_server_process (GgpuServer *server, const GgpuFilterState *state,
                              const GgpuNextFilter *next, GeglOperationContext *context,
                              const GeglRectangle *roi);

/* See shortage.h. The first is for prepare(), and the second for any time between requests. */
void ggpu_server_prepare (GgpuServer *server);
void ggpu_server_take_back (GgpuServer *server);
