/* Turns the steps of a plan into launches. */
#pragma once

#include "cl/batch.h"
#include "plan/region.h"

/* Queues a plan of at least one step on `input`, which holds regions->of[0], and returns the
 * output: `output` if that is given, or else memory of the batch. If the batch owns the input's
 * memory, later steps may reuse that, unless it is borrowed. */
GgpuClImage ggpu_cl_run_plan (GgpuBatch *batch, const GgpuPlan *plan, const GgpuRegions *regions,
                              const GgpuClImage *input, const GgpuClImage *output);

/* One step on its images: what the file of each primitive gets. */
typedef struct
{
  GgpuBatch *batch;
  const GgpuStep *step;
  const GgpuClImage *src;
  const GgpuClImage *dst;
  GgpuBorder border; /* The step's, or a simpler one with the same effect. */
  gboolean as_double;
  gsize value_size; /* Of a `carried` vector: see kernels/step.h. */
  GgpuMemory *tables;
} GgpuPass;

/* The arguments for STEP_PARAMETERS, which come first. */
#define GGPU_ARG_PASS(pass)                                                           \
  GGPU_ARG_IMAGE ((pass)->src), GGPU_ARG_IMAGE ((pass)->dst), ggpu_pass_frame (pass), \
      ggpu_pass_response (pass), ggpu_pass_outside (pass), ggpu_arg_memory ((pass)->tables)

GgpuPass ggpu_pass_new (GgpuBatch *batch, const GgpuStep *step, const GgpuClImage *src,
                        const GgpuClImage *dst);
GgpuArg ggpu_pass_frame (const GgpuPass *pass);
GgpuArg ggpu_pass_response (const GgpuPass *pass);
GgpuArg ggpu_pass_outside (const GgpuPass *pass);

/* The embedded `file`, specialised for the pass's pixels and modes. `more` holds any further
 * definitions, or is NULL. */
GgpuProgram *ggpu_pass_program (const GgpuPass *pass, const char *file, const char *more);

/* A launch's cost, for an item that makes `results` pixels with `operations` for each channel. */
double ggpu_pass_cost (const GgpuPass *pass, int results, double operations);

/* The primitives. */
void ggpu_cl_box (const GgpuPass *pass);
void ggpu_cl_separable (const GgpuPass *pass);
void ggpu_cl_dense (const GgpuPass *pass);
void ggpu_cl_extreme (const GgpuPass *pass);
void ggpu_cl_percentile (const GgpuPass *pass);

/* Runs a dense step by FFT, if that beats so many multiplications for each result. */
gboolean ggpu_cl_try_fft (const GgpuPass *pass, double multiplications);
