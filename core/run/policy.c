#include "run/policy.h"

#include <math.h>
#include <string.h>

#define LEAST_PIXELS 1024.0 /* Fewer take no less time. */
#define MOST_RISE 1.25      /* Of an estimate, by one measurement. */
#define TRIAL_SHARE 0.03
#define CLOSE_RATIO 2.0 /* Beyond this, the processor is far behind. */

/* A first trial is cut to this much of the processor's time. One that promises nothing waits for
 * credit, since it costs a program too. */
#define TRIAL_SECONDS 0.03
#define FIRST_TRIAL_CREDIT 0.3

GgpuWork
ggpu_work_new (const char *name, const char *format, int pixel_size, int n_threads, double cost,
               double work)
{
  GgpuWork result = { { "", "", pixel_size, n_threads, (int)lround (2 * log2 (cost * 1e9)) },
                      MAX (work / cost, LEAST_PIXELS) };

  g_strlcpy (result.kind.name, name, sizeof result.kind.name);
  g_strlcpy (result.kind.format, format, sizeof result.kind.format);
  return result;
}

static double
kind_guess (const GgpuKind *kind)
{
  return exp2 (kind->level / 2.0) * 1e-9 / kind->n_threads;
}

static int
size_of (double pixels)
{
  return (int)CLAMP (log2 (pixels / LEAST_PIXELS) / 3, 0, GGPU_N_SIZES - 1);
}

/* The smallest and the largest piece give the fixed cost, and the nearest one the rest. */
GgpuEstimate
ggpu_costs_estimate (const GgpuCosts *costs, GgpuSide side, double pixels)
{
  const GgpuTiming *small = NULL;
  const GgpuTiming *large = NULL;
  const GgpuTiming *near = NULL;
  double fixed = 0;

  for (int size = 0; size < GGPU_N_SIZES; size++)
    if (costs->timings[side][size].counts)
      {
        large = &costs->timings[side][size];
        small = small ? small : large;
        if (!near || large->pixels * near->pixels < pixels * pixels)
          near = large;
      }
  if (!near)
    return (GgpuEstimate){ INFINITY, INFINITY };
  if (large->pixels >= 4 * small->pixels)
    fixed = (small->seconds * large->pixels - large->seconds * small->pixels)
            / (large->pixels - small->pixels);

  /* Or pieces that are too small to keep all cores busy would make large ones look free. */
  fixed = CLAMP (fixed, 0, MIN (near->seconds, large->seconds / 2));
  return (GgpuEstimate){ fixed, (near->seconds - fixed) / near->pixels };
}

static double
costs_seconds (const GgpuCosts *costs, GgpuSide side, double pixels)
{
  const GgpuEstimate estimate = ggpu_costs_estimate (costs, side, pixels);

  return estimate.fixed + estimate.per_pixel * pixels;
}

static const GgpuTiming *
costs_find_largest (const GgpuCosts *costs, GgpuSide side)
{
  for (int size = GGPU_N_SIZES - 1; size >= 0; size--)
    if (costs->timings[side][size].counts)
      return &costs->timings[side][size];
  return NULL;
}

/* A piece that was both much smaller and brief has shown little but its fixed cost. */
static gboolean
piece_speaks_for (double piece_pixels, double processor_seconds, double pixels)
{
  return 4 * piece_pixels >= pixels || 4 * processor_seconds >= TRIAL_SECONDS;
}

static double
processor_seconds (const GgpuCosts *costs, double pixels)
{
  const GgpuTiming *largest = costs_find_largest (costs, GGPU_SIDE_PROCESSOR);
  const double seconds = costs_seconds (costs, GGPU_SIDE_PROCESSOR, pixels);

  return largest && piece_speaks_for (largest->pixels, largest->seconds, pixels)
             ? seconds
             : MIN (seconds, kind_guess (&costs->kind) * pixels);
}

static gboolean
device_is_known (const GgpuCosts *costs, double pixels)
{
  const GgpuTiming *largest = costs_find_largest (costs, GGPU_SIDE_DEVICE);

  return largest
         && piece_speaks_for (largest->pixels, processor_seconds (costs, largest->pixels), pixels);
}

/* -1 if it has none. */
static int
policy_find (const GgpuPolicy *policy, const GgpuKind *kind)
{
  int index = policy->n_kinds - 1;

  while (index >= 0 && memcmp (&policy->costs[index].kind, kind, sizeof *kind) != 0)
    index--;
  return index;
}

static double
kinds_distance (const GgpuKind *a, const GgpuKind *b)
{
  return ABS (a->level - b->level) / 2.0 + fabs (log2 ((double)a->pixel_size / b->pixel_size));
}

/* The most similar kind whose time on the device is known, or NULL. */
static const GgpuCosts *
policy_find_like (const GgpuPolicy *policy, const GgpuWork *work)
{
  const GgpuKind *kind = &work->kind;
  const GgpuCosts *like = NULL;

  for (const GgpuCosts *costs = policy->costs; costs < policy->costs + policy->n_kinds; costs++)
    if (costs->kind.n_threads == kind->n_threads && device_is_known (costs, work->pixels)
        && (!like || kinds_distance (&costs->kind, kind) < kinds_distance (&like->kind, kind)))
      like = costs;
  return like;
}

/* A similar kind bounds the device's time, which may be all fixed, all transfers or all
 * arithmetic. */
static GgpuChoice
policy_choose_unknown (const GgpuPolicy *policy, const GgpuCosts *costs, const GgpuWork *work)
{
  const GgpuCosts *like = policy_find_like (policy, work);
  const double processor = processor_seconds (costs, work->pixels);
  double least = 0;
  double most = INFINITY;
  double credit = 0;

  if (like)
    {
      const double seconds = costs_seconds (like, GGPU_SIDE_DEVICE, work->pixels);
      const double bytes = (double)work->kind.pixel_size / like->kind.pixel_size;
      const double arithmetic = kind_guess (&work->kind) / kind_guess (&like->kind);

      least = fmin (seconds * fmin (1, fmin (bytes, arithmetic)),
                    costs_seconds (costs, GGPU_SIDE_DEVICE, work->pixels));
      most = seconds * fmax (1, fmax (bytes, arithmetic));
    }
  for (int size = 0; size < GGPU_N_SIZES; size++)
    credit += costs->credits[size];
  if (most <= processor)
    return (GgpuChoice){ GGPU_SIDE_DEVICE };
  if (least < processor || credit >= FIRST_TRIAL_CREDIT)
    return (GgpuChoice){ GGPU_SIDE_DEVICE, TRUE, processor > TRIAL_SECONDS };
  return (GgpuChoice){ GGPU_SIDE_PROCESSOR };
}

GgpuChoice
ggpu_policy_choose (const GgpuPolicy *policy, const GgpuWork *work, gboolean is_started)
{
  const int index = policy_find (policy, &work->kind);
  const GgpuCosts *costs = index < 0 ? &(GgpuCosts){ work->kind } : &policy->costs[index];

  if (!device_is_known (costs, work->pixels))
    return policy_choose_unknown (policy, costs, work);

  const double processor = processor_seconds (costs, work->pixels);
  const double device = costs_seconds (costs, GGPU_SIDE_DEVICE, work->pixels);
  const double credit = is_started ? costs->credits[size_of (work->pixels)] : 0;

  if (device > processor)
    return credit >= device ? (GgpuChoice){ GGPU_SIDE_DEVICE, TRUE }
                            : (GgpuChoice){ GGPU_SIDE_PROCESSOR };
  return credit >= processor && processor <= CLOSE_RATIO * device
             ? (GgpuChoice){ GGPU_SIDE_PROCESSOR, TRUE }
             : (GgpuChoice){ GGPU_SIDE_DEVICE };
}

static gint64
costs_date (const GgpuCosts *costs)
{
  gint64 date = 0;

  for (GgpuSide side = 0; side < GGPU_N_SIDES; side++)
    for (int size = 0; size < GGPU_N_SIZES; size++)
      date = MAX (date, costs->timings[side][size].date);
  return date;
}

/* Adds `fresh` if its kind is missing. Returns NULL if that would drop a kind newer than `date`. */
static GgpuCosts *
policy_obtain (GgpuPolicy *policy, const GgpuCosts *fresh, gint64 date)
{
  const int index = policy_find (policy, &fresh->kind);
  GgpuCosts *place = policy->costs;

  if (index >= 0)
    return &policy->costs[index];
  if (policy->n_kinds < GGPU_MOST_KINDS)
    return memcpy (&policy->costs[policy->n_kinds++], fresh, sizeof *fresh);
  for (GgpuCosts *costs = place; costs < policy->costs + policy->n_kinds; costs++)
    if (costs_date (costs) < costs_date (place))
      place = costs;
  return costs_date (place) > date ? NULL : memcpy (place, fresh, sizeof *fresh);
}

void
ggpu_policy_record (GgpuPolicy *policy, const GgpuWork *work, GgpuChoice choice, double seconds,
                    gint64 now)
{
  GgpuCosts *costs = policy_obtain (policy, &(GgpuCosts){ work->kind }, G_MAXINT64);
  const double pixels = work->pixels;
  const double expected = choice.side == GGPU_SIDE_DEVICE && device_is_known (costs, pixels)
                              ? costs_seconds (costs, GGPU_SIDE_DEVICE, pixels)
                              : processor_seconds (costs, pixels);
  GgpuTiming *timing = &costs->timings[choice.side][size_of (pixels)];
  double *credit = &costs->credits[size_of (pixels)];

  if (timing->counts)
    *timing = (GgpuTiming){ pixels,
                            fmin (seconds, MOST_RISE * costs_seconds (costs, choice.side, pixels)),
                            now, TRUE };
  else if (timing->pixels > 0 && timing->seconds / timing->pixels < seconds / pixels)
    *timing = (GgpuTiming){ timing->pixels, timing->seconds, now, TRUE };
  else
    *timing = (GgpuTiming){ pixels, seconds, now, timing->pixels > 0 || seconds <= expected };

  /* A trial that doesn't count yet is repeated. One that overran is paid off before the next. */
  if (!choice.is_trial)
    *credit += TRIAL_SHARE * seconds;
  else if (timing->counts)
    *credit = fmin (*credit - seconds, 0);
}

static gboolean
timing_is_better (const GgpuTiming *a, const GgpuTiming *b)
{
  return a->counts != b->counts ? a->counts : a->date > b->date;
}

void
ggpu_policy_merge (GgpuPolicy *policy, const GgpuPolicy *other, gint64 now)
{
  for (const GgpuCosts *from = other->costs; from < other->costs + other->n_kinds; from++)
    {
      GgpuCosts fresh = { from->kind };
      GgpuCosts *costs = NULL;

      memcpy (fresh.credits, from->credits, sizeof fresh.credits);
      for (GgpuSide side = 0; side < GGPU_N_SIDES; side++)
        for (int size = 0; size < GGPU_N_SIZES; size++)
          {
            const GgpuTiming *timing = &from->timings[side][size];

            if (timing->pixels == 0 || ABS (now - timing->date) > GGPU_MOST_AGE)
              continue;
            costs = costs ? costs : policy_obtain (policy, &fresh, costs_date (from));
            if (costs && timing_is_better (timing, &costs->timings[side][size]))
              costs->timings[side][size] = *timing;
          }
    }
}
