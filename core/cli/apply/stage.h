/* An image on a page's way through the chain. It holds only some of its rows at a time. */
#pragma once

#include "cli/apply/picture.h"
#include "run/run.h"

enum
{
  GGPU_STAGE_TILE_SIDE = 128 /* Bands begin and end on multiples of this. */
};

/* A page of a file. Its colours and alpha go to one stage, and each extra channel to another. */
typedef struct
{
  GgpuPicture *picture;
  int index;
  const GgpuPage *page;
  GPtrArray *stages;
} GgpuFeed;

typedef struct GgpuStage GgpuStage;

struct GgpuStage
{
  GgpuFeed *feed; /* Or else it has a plan. */
  GgpuPlan *plan;
  char *name;
  GgpuStage *input;
  GgpuStage *aux;
  GgpuStatistics statistics;

  GgpuPixel pixel;
  GeglRectangle bounds;
  GeglBuffer *buffer;
  int top; /* The rows that it holds, up to but not including `bottom`. */
  int bottom;
  gboolean is_kept_whole;
};

/* How the stages of a stream make their rows. */
typedef struct
{
  int band;            /* In rows. */
  gboolean is_crowded; /* Every core has a stream, so each feeds a GPU from its own thread. */
} GgpuPace;

/* One stream at a time plans, or filters on the processor. The executor has all cores for a band,
 * and the other files are decoded and encoded meanwhile. A GPU takes several bands at once. */
extern GMutex ggpu_stage_mutex;

static inline int
ggpu_rect_bottom (const GeglRectangle *rect)
{
  return rect->y + rect->height;
}

static inline int
ggpu_tile_floor (int y)
{
  return y - (y % GGPU_STAGE_TILE_SIDE + GGPU_STAGE_TILE_SIDE) % GGPU_STAGE_TILE_SIDE;
}

void ggpu_stage_free (gpointer data);

guint64 ggpu_stage_row_size (const GgpuStage *stage);

/* From `top` up to `bottom`, or to the stage's own. */
GeglRectangle ggpu_stage_rows (const GgpuStage *stage, int top, int bottom);

/* Makes sure of the rows above `bottom`. */
gboolean ggpu_stage_make (GgpuStage *stage, int bottom, const GgpuPace *pace, GError **error);

/* Frees the rows above `y`. */
void ggpu_stage_forget (GgpuStage *stage, int y);

/* As ggpu_run_prepare(), for its next band. */
gboolean ggpu_stage_prepare (const GgpuStage *stage, const GgpuPace *pace);

guint8 *ggpu_rows_new (const GeglRectangle *rect, gsize row_size, GError **error);
