/* A pass: one step on its images, with any maps that are fused into it. This is what the file of
 * each primitive gets, and what kernels/step.h needs to know of it. */
#pragma once

#include "cl/batch.h"
#include "plan/step.h"

/* Maps that run inside the kernels of a step on plain floats. */
typedef struct
{
  const GgpuStep *read;                        /* From `src` to the step's input, or NULL. */
  const GgpuStep *write;                       /* From the step's result to `dst`, or NULL. */
  const GgpuClImage *inputs[GGPU_MOST_INPUTS]; /* Of `write`; NULL for the step's result. */
  const double *measured;
} GgpuMaps;

typedef struct
{
  GgpuBatch *batch;
  const GgpuStep *step;
  const GgpuClImage *src;
  const GgpuClImage *dst;
  GgpuMaps maps;
  const GgpuStep *codec; /* The step, or the map, whose stored pixels are decoded and encoded. */
  GgpuBorder border;     /* The step's, or a simpler one with the same effect. */
  gboolean as_double;
  gsize value_size; /* Of a `carried` vector: see kernels/step.h. */
  GgpuMemory *tables;
  const GeglRectangle *bounds; /* The picture's. */
} GgpuPass;

/* Whether the step needs doubles only inside an FFT. Its pass then works in floats. */
gboolean ggpu_cl_widens (const GgpuStep *step);

/* `maps` may be NULL. A map that runs alone is both `step` and their `write`. */
GgpuPass ggpu_pass_new (GgpuBatch *batch, const GgpuStep *step, const GgpuClImage *src,
                        const GgpuClImage *dst, const GgpuMaps *maps);

/* The arguments for STEP_PARAMETERS, which come first. Those for maps are absent without any. */
#define GGPU_ARG_PASS(pass)                                                                  \
  GGPU_ARG_IMAGE ((pass)->src), GGPU_ARG_IMAGE ((pass)->dst), ggpu_pass_frame (pass),        \
      ggpu_pass_response (pass), ggpu_pass_outside (pass), ggpu_arg_memory ((pass)->tables), \
      ggpu_pass_numbers (pass, (pass)->maps.read ? (pass)->maps.read->numbers : NULL),       \
      ggpu_pass_numbers (pass, (pass)->maps.write ? (pass)->maps.write->numbers : NULL),     \
      ggpu_pass_numbers (pass, (pass)->maps.measured), GGPU_ARG_INPUT (pass, 0),             \
      GGPU_ARG_INPUT (pass, 1), GGPU_ARG_INPUT (pass, 2), GGPU_ARG_INPUT (pass, 3),          \
      GGPU_ARG_INPUT (pass, 4)

#define GGPU_ARG_INPUT(pass, index) \
  ggpu_pass_input_place (pass, index), ggpu_pass_input_memory (pass, index)

GgpuArg ggpu_pass_frame (const GgpuPass *pass);
GgpuArg ggpu_pass_response (const GgpuPass *pass);
GgpuArg ggpu_pass_outside (const GgpuPass *pass);
GgpuArg ggpu_pass_numbers (const GgpuPass *pass, const double *numbers);
GgpuArg ggpu_pass_input_place (const GgpuPass *pass, int index);
GgpuArg ggpu_pass_input_memory (const GgpuPass *pass, int index);

/* The embedded `file`, specialised for the pass's pixels, modes and maps. `more` holds any further
 * definitions, or is NULL. */
GgpuProgram *ggpu_pass_program (const GgpuPass *pass, const char *file, const char *more);

/* TRUE once for each program and primitive, on a GPU. The caller then queues the programs that a
 * slider could call for next, which are compiled in the background. */
gboolean ggpu_pass_wants_neighbours (const GgpuPass *pass, GgpuProgram *program);
void ggpu_pass_queue_program (const GgpuPass *pass, const char *file, const char *more);

/* A launch's cost, for an item that makes `results` pixels with `operations` for each channel. */
double ggpu_pass_cost (const GgpuPass *pass, int results, double operations);

/* The primitives. */
void ggpu_cl_box (const GgpuPass *pass);
void ggpu_cl_separable (const GgpuPass *pass);
void ggpu_cl_dense (const GgpuPass *pass);
void ggpu_cl_extreme (const GgpuPass *pass);
void ggpu_cl_percentile (const GgpuPass *pass);
void ggpu_cl_denoise (const GgpuPass *pass);
void ggpu_cl_bilateral (const GgpuPass *pass);
void ggpu_cl_convert (const GgpuPass *pass);
void ggpu_cl_map (const GgpuPass *pass);
void ggpu_cl_extend (const GgpuPass *pass);
void ggpu_cl_distance (const GgpuPass *pass);

/* Runs a dense step by its vertical runs of weights, and what that costs in multiplications. */
void ggpu_cl_runs (const GgpuPass *pass);
double ggpu_cl_runs_cost (const GgpuMatrix *weights);

/* Whether the step is a median that has a kernel for fused maps. */
gboolean ggpu_cl_median_takes_maps (const GgpuStep *step);

/* Runs a dense step by FFT, if that beats so many multiplications for each result. */
gboolean ggpu_cl_try_fft (const GgpuPass *pass, double multiplications);

/* Waits for the device, and merges the totals of a map's result into `totals`. */
void ggpu_cl_reduce (const GgpuPass *pass, GgpuReductionKind kind, double *totals);
