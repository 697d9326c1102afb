/* What each kind of work has cost on the processor and on one device, and which of them should get
 * the next piece. This is only arithmetic: the caller brings the times, the clock and the lock.
 *
 * Noise makes work slower, never faster. So a time that beats the estimate counts at once, a first
 * one that doesn't counts only with a second, and a later one raises the estimate by a little.
 *
 * The side that seems slower gets a trial now and then, for a small share of the time that the
 * other has worked. The processor gets none where it is far behind. */
#pragma once

#include <glib.h>

enum
{
  GGPU_N_SIZES = 5, /* Of pieces, each eight times the last. */
  GGPU_MOST_KINDS = 128,
};

/* After so many seconds a measurement is forgotten, and so made again. */
#define GGPU_MOST_AGE ((gint64)7 * 24 * 60 * 60)

typedef enum
{
  GGPU_SIDE_PROCESSOR,
  GGPU_SIDE_DEVICE,
  GGPU_N_SIDES,
} GgpuSide;

/* Work whose time depends only on its amount. Compared as bytes. */
typedef struct
{
  char name[56];
  char format[20];
  int pixel_size; /* The bytes that travel for each, both ways. */
  int n_threads;
  int level; /* The guess at a pixel's time on one core, in half octaves above a nanosecond. */
} GgpuKind;

typedef struct
{
  GgpuKind kind;
  double pixels;
} GgpuWork;

typedef struct
{
  double pixels; /* 0 if there is none. */
  double seconds;
  gint64 date; /* In seconds. */
  gboolean counts;
} GgpuTiming;

typedef struct
{
  GgpuKind kind;
  GgpuTiming timings[GGPU_N_SIDES][GGPU_N_SIZES];
  double credits[GGPU_N_SIZES]; /* The seconds that a trial may take. */
} GgpuCosts;

/* Plain bytes, and all zeros at first. When it is full, the kind that ran longest ago goes. */
typedef struct
{
  int n_kinds;
  GgpuCosts costs[GGPU_MOST_KINDS];
} GgpuPolicy;

/* Seconds. Both are infinite if nothing is known. */
typedef struct
{
  double fixed;
  double per_pixel;
} GgpuEstimate;

typedef struct
{
  GgpuSide side;
  gboolean is_trial; /* That side may well be the slower. */
  gboolean is_large; /* For a trial: cut the piece if that can be, and ask again. */
} GgpuChoice;

/* `cost` is the guess at one core's seconds for a pixel, and `work` for the piece with its halo. */
GgpuWork ggpu_work_new (const char *name, const char *format, int pixel_size, int n_threads,
                        double cost, double work);

/* What holds for pieces of about that many pixels. */
GgpuEstimate ggpu_costs_estimate (const GgpuCosts *costs, GgpuSide side, double pixels);

/* A device that isn't started gets no trial of work that it is known to do slower. */
GgpuChoice ggpu_policy_choose (const GgpuPolicy *policy, const GgpuWork *work, gboolean is_started);

/* The piece took `seconds`, without any start or compile. */
void ggpu_policy_record (GgpuPolicy *policy, const GgpuWork *work, GgpuChoice choice,
                         double seconds, gint64 now);

/* Takes over the timings of `other` that are better founded or newer, unless they are too old. */
void ggpu_policy_merge (GgpuPolicy *policy, const GgpuPolicy *other, gint64 now);
