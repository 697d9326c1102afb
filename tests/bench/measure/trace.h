/* What the product says during a run: its debug lines, summed, and its first warning. */
#pragma once

#include <glib.h>

typedef enum
{
  BENCH_GATHER,
  BENCH_UPLOAD,
  BENCH_KERNELS,
  BENCH_DOWNLOAD,
  BENCH_SCATTER,
  BENCH_N_PHASES
} BenchPhase;

extern const char *const bench_phase_names[BENCH_N_PHASES];

typedef struct
{
  double phases[BENCH_N_PHASES]; /* ms */
  int requests;
  int pieces;
  int compiles;
  int queued;       /* Programs left to the background, at the last request. */
  char backend[16]; /* "mixed" if the requests differ. */
  char device[128];
  char algorithm[128];
  char warning[256];
} BenchTrace;

void bench_trace_init (void);

/* Without `debug`, only a warning is caught. */
void bench_trace_begin (gboolean debug);
BenchTrace bench_trace_end (void);
