/* A filter, a seeded picture, and what the reference makes of the two. */
#pragma once

#include "reference/reference.h"

typedef struct
{
  const char *filter;
  const char *format;
  int width;
  int height;
  const char *before; /* A rank filter to chain in front, or NULL. */
  int dense_side;     /* If not 0, the filter gets a kernel of this side. */
  gboolean is_fft;    /* That kernel is for the FFT. */
  gboolean has_aux;   /* The filter gets a second picture like the first. */
} JobSpec;

typedef struct
{
  char *chain;
  GgpuTestImage *input;
  GgpuTestImage *aux; /* Or NULL. */
  RefResult *expected;
  gboolean is_fft;
} Job;

/* The sum of the debug lines. */
typedef struct
{
  int requests;
  int on_device; /* Wholly. */
  int on_processor;
  int by_fft;
  int pieces;
  int bands;
  int compiles;
  double seconds;
} JobReport;

/* Two filters that run as one plan, with tables and weights to upload. */
extern const JobSpec job_chain;

extern const JobSpec job_fft;

/* Every filter, by each of its other main algorithms. A NULL filter ends the list. */
extern const JobSpec job_family[];

/* Jobs with different seeds show whether a result is an earlier one, left in a pool's memory. */
Job *job_new (const JobSpec *spec, guint32 seed);
void job_free (Job *job);

/* Fails unless `node`, or a new graph if that is NULL, gives the right pixels. Thread-safe. */
void job_check (const Job *job, GeglNode *node);

/* The requests since the last call. */
JobReport job_take_report (void);

/* Fails unless there was a request, and all ran on ggpu_test_backend(). */
void job_assert_back_end (JobReport report);

/* These check the pixels, and that there was one request. */
JobReport job_run (const Job *job);
JobReport job_run_spec (const JobSpec *spec);

/* Runs job_family and job_fft, and fails unless all of it ran on the device, or all on the
 * processor. */
void job_run_family (gboolean on_device);

/* Real work for the processor, which is what makes "auto" start a GPU. */
JobReport job_run_heavy (void);

/* "auto" looks for a GPU after less than a second of that. Fails if one is used. */
void job_work_until_auto_starts (void);

/* For the mock of GEGL_GPU_TEST_PACE, whose pixels mean nothing: a filter on a square picture; */
JobReport job_run_unchecked (const char *filter, const char *format, int side);

/* one that the processor does far slower than that mock at the pace 0; */
JobReport job_run_costly (void);

/* and that one until it runs there. */
void job_work_until_on_mock (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Job, job_free)
