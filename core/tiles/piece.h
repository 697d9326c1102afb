/* A piece of a request: what the executor asks of a back end. */
#pragma once

#include "plan/plan.h"
#include "tiles/tiles.h"

/* Hears how much of a piece's steps is done, from 0 to less than 1, on the caller's thread. */
typedef struct
{
  void (*report) (double fraction, gpointer data); /* May be NULL. */
  gpointer data;
} GgpuProgress;

typedef struct
{
  const GgpuPlan *plan;      /* It has at least one step. */
  const GgpuSource *sources; /* By the plan's numbers. Their bounds are the picture's. */
  GeglRectangle rect;

  /* The result goes to the sink or, if the last step is a reduction, is merged into the totals. */
  const GgpuSink *sink;
  double *totals;

  /* Other reductions are allowed only on OpenCL, in a piece that is the whole picture. What they
   * find is stored here. */
  double *measured;

  GgpuProgress progress;
} GgpuPiece;
