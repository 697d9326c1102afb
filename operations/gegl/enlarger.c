#include "gegl/enlarger.h"

#include "plan/region.h"
#include "plan/work.h"
#include "run/backend.h"

#include <string.h>

/* A request grows if its window is over this many times its own area, */
static const double least_overlap = 2;
/* and if that makes each pixel this many times cheaper. */
static const double least_gain = 1.25;

/* It may grow to so many times the work since the last change, */
static const double growth_over_past = 4;
/* but to no more than this time. GIMP looks for Cancel only between requests. */
static const double most_seconds = 0.7;

/* Where the halo alone takes that long, the host would pay for it with each tile. So any request
 * may grow so many times, and a later one to so many times the work of a single tile. */
static const double least_growth = 1.25;
static const double most_tiles_of_work = 2;

/* It may also grow to all that is missing, if that is at most so many times its own work and takes
 * too little time to be noticed. */
static const double unnoticed_growth = 128;
static const double unnoticed_seconds = 0.02;

/* On a GPU, any request grows to all that is missing if the host seems to sweep the picture: once
 * it has asked for this share, but not after so much that too much would be made again, */
static const double least_swept_share = 1.0 / 64;
static const double most_swept_share = 1.0 / 3;
/* and if that takes no longer than this at the pace of the last request. In one trip it is several
 * times faster. */
static const double most_sweep_seconds = 0.2;

/* How long GIMP wants a chunk to take, at most. */
static const double chunk_seconds = 1.0 / 8;

enum
{
  CELL_SIDE = 128 /* Of the finest grid that requests grow along, and that hosts round them to. */
};

static GeglRectangle
rect_widen (const GeglRectangle *rect, int margin)
{
  return (GeglRectangle){ rect->x - margin, rect->y - margin, rect->width + 2 * margin,
                          rect->height + 2 * margin };
}

/* The dabs of a stroke that come between two requests are one edit. */
void
ggpu_enlarger_note_edit (GgpuEnlarger *enlarger, const GeglRectangle *affected)
{
  GeglRectangle *latest = enlarger->edits;
  GeglRectangle both;

  gegl_rectangle_bounding_box (&both, latest, affected);
  if (enlarger->pixels > 0
      || ggpu_rect_area (&both) > ggpu_rect_area (latest) + ggpu_rect_area (affected))
    {
      memmove (latest + 1, latest, sizeof enlarger->edits - sizeof *latest);
      both = *affected;
    }
  *latest = both;
  enlarger->pixels = enlarger->work = enlarger->pixels_ahead = 0;
}

/* Sets `limit` to the box around `needed` and the latest edit next to it, if there is one. */
static gboolean
edit_find (const GgpuEnlarger *enlarger, const GeglRectangle *needed, GeglRectangle *limit)
{
  GeglRectangle near = rect_widen (needed, CELL_SIDE);

  for (int i = 0; i < GGPU_MOST_EDITS; i++)
    if (gegl_rectangle_intersect (NULL, &near, &enlarger->edits[i]))
      {
        gegl_rectangle_bounding_box (limit, needed, &enlarger->edits[i]);
        return TRUE;
      }
  return FALSE;
}

static GeglRectangle
workload_output (const GgpuWorkload *workload)
{
  return ggpu_plan_output_bounds (workload->plan, &workload->bounds);
}

static double
workload_cost (const GgpuWorkload *workload, const GeglRectangle *rect)
{
  return ggpu_plan_work (workload->plan, workload->is_measured, &workload->bounds, rect);
}

/* Not the required region, which spans the picture as soon as a window wraps round an edge. */
static double
window_area (const GgpuWorkload *workload, const GeglRectangle *rect)
{
  const GeglRectangle output = workload_output (workload);
  GgpuHalo halo = ggpu_plan_halo (workload->plan);

  if (!workload->is_measured && ggpu_plan_count_whole_reductions (workload->plan) > 0)
    return ggpu_rect_area (&workload->bounds);
  return MIN ((double)rect->width + halo.left + halo.right, output.width)
         * MIN ((double)rect->height + halo.top + halo.bottom, output.height);
}

static gboolean
sweep_should_finish (const GgpuEnlarger *enlarger, double asked, double whole)
{
  return enlarger->seconds_per_pixel > 0 && enlarger->pixels >= least_swept_share * whole
         && enlarger->pixels + asked <= most_swept_share * whole
         && enlarger->seconds_per_pixel * whole <= most_sweep_seconds;
}

/* A guess, until it has been measured. */
static double
enlarger_pace (const GgpuEnlarger *enlarger, const GgpuWorkload *workload)
{
  return enlarger->seconds_per_work > 0
             ? enlarger->seconds_per_work
             : 1.0 / (workload->is_on_gpu ? GGPU_CORES_PER_GPU : workload->n_threads);
}

/* `own` is the work of `needed`. A host that asks for part of an edit will want the rest. */
static double
work_allowed (const GgpuEnlarger *enlarger, const GgpuWorkload *workload,
              const GeglRectangle *needed, const GeglRectangle *limit, double own, gboolean is_edit)
{
  gboolean is_timed = enlarger->seconds_per_work > 0;
  double pace = enlarger_pace (enlarger, workload);
  double all = workload_cost (workload, limit);

  if ((is_timed || workload->has_stored_input) && all <= unnoticed_growth * own
      && all * pace <= unnoticed_seconds)
    return all;

  double tile = workload_cost (workload,
                               GEGL_RECTANGLE (needed->x, needed->y, MIN (needed->width, CELL_SIDE),
                                               MIN (needed->height, CELL_SIDE)));
  double most = MAX (most_seconds / pace, most_tiles_of_work * tile);
  double wanted = is_edit && is_timed ? all : growth_over_past * enlarger->work;

  return MAX (MIN (wanted, most), least_growth * own);
}

/* The cells of a grid through the origin that meet a span, as far as they lie inside `limit`. */
static GgpuExtent
span_align (gint64 start, int size, gint64 cell, gint64 limit_start, int limit_size)
{
  return (GgpuExtent){ MAX (start & -cell, limit_start),
                       MIN ((start + size + cell - 1) & -cell, limit_start + limit_size) };
}

/* Tries the cells of ever coarser grids, which nest, so that few pixels are made twice. */
static GeglRectangle
cells_choose (const GgpuWorkload *workload, const GeglRectangle *needed, const GeglRectangle *limit,
              double own, double allowed)
{
  GeglRectangle best = *needed;
  GeglRectangle cells = *needed;
  double best_price = own / ggpu_rect_area (needed) / least_gain;

  for (int turn = 0; !gegl_rectangle_equal (&cells, limit); turn++)
    {
      cells = ggpu_rect_from_spans (
          span_align (needed->x, needed->width, (gint64)CELL_SIDE << (turn + 1) / 2, limit->x,
                      limit->width),
          span_align (needed->y, needed->height, (gint64)CELL_SIDE << turn / 2, limit->y,
                      limit->height));

      /* No grid has a cell on both sides of the origin. */
      if ((gint64)CELL_SIDE << turn / 2 >= MAX (limit->width, limit->height))
        cells = *limit;

      GeglRectangle rect = cells;
      double missing = ggpu_results_find_missing (workload->results, &rect);
      double work = workload_cost (workload, &rect);

      if (work > allowed)
        break;
      if (work / missing <= best_price)
        {
          best = rect;
          best_price = work / missing;
        }
    }
  return best;
}

GeglRectangle
ggpu_enlarger_choose (const GgpuEnlarger *enlarger, const GgpuWorkload *workload,
                      const GeglRectangle *needed)
{
  const GeglRectangle output = workload_output (workload);
  GeglRectangle limit = output;
  gboolean is_edit = edit_find (enlarger, needed, &limit);

  gegl_rectangle_intersect (&limit, &limit, &output);
  ggpu_results_find_missing (workload->results, &limit);
  if (workload->is_on_gpu
      && sweep_should_finish (enlarger, ggpu_rect_area (needed), ggpu_rect_area (&limit)))
    return limit;
  if (window_area (workload, needed) <= least_overlap * ggpu_rect_area (needed))
    return *needed;

  double own = workload_cost (workload, needed);
  double allowed = work_allowed (enlarger, workload, needed, &limit, own, is_edit);

  return cells_choose (workload, needed, &limit, own, allowed);
}

gboolean
ggpu_enlarger_expects_again (const GgpuEnlarger *enlarger, const GgpuWorkload *workload,
                             const GeglRectangle *rect)
{
  GeglRectangle again;

  return enlarger->pixels > 0 && !gegl_rectangle_equal (rect, &enlarger->last_made)
         && gegl_rectangle_intersect (&again, rect, &enlarger->last_made)
         && least_overlap * ggpu_rect_area (&again) > ggpu_rect_area (rect)
         && workload_cost (workload, &again) * enlarger_pace (enlarger, workload)
                > unnoticed_seconds;
}

static double
least_seconds (const GgpuEnlarger *enlarger, const GgpuWorkload *workload,
               const GeglRectangle *asked)
{
  GeglRectangle left = workload_output (workload);
  GeglRectangle half = { asked->x, asked->y, (asked->width + 1) / 2, asked->height };

  if (gegl_rectangle_is_empty (asked) || ggpu_results_find_missing (workload->results, &left) == 0
      || workload_cost (workload, &left) * enlarger->seconds_per_work <= most_seconds)
    return 0;

  /* GIMP widens its chunk by chunk_seconds over this answer's time. */
  double seconds_per_width = 2 * (workload_cost (workload, asked) - workload_cost (workload, &half))
                             * enlarger->seconds_per_work;

  return chunk_seconds * MIN (seconds_per_width / most_seconds, 1);
}

double
ggpu_enlarger_note_request (GgpuEnlarger *enlarger, const GgpuWorkload *workload,
                            const GeglRectangle *asked, const GeglRectangle *made, double seconds)
{
  double pixels = ggpu_rect_area (made);
  double work = pixels > 0 ? workload_cost (workload, made) : 0;
  gboolean was_ahead = enlarger->pixels_ahead > 0;

  enlarger->last_made = *made;
  enlarger->pixels += pixels;
  enlarger->work += work;
  enlarger->pixels_ahead = MAX (enlarger->pixels_ahead + pixels - ggpu_rect_area (asked), 0);
  if (seconds > 0 && work > 0)
    {
      enlarger->seconds_per_pixel = seconds / pixels;

      /* One quick request proves little: an earlier node may have had its pixels in a cache. */
      enlarger->seconds_per_work = MAX (seconds / work, enlarger->seconds_per_work / 2);
    }
  return was_ahead ? least_seconds (enlarger, workload, asked) : 0;
}
