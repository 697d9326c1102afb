/* Reductions: see kernels/reduce.cl. */
#include "cl/primitives/pass.h"

enum
{
  GROUP_SIZE = 256,
  GROUP_ROWS = 64,
};

typedef struct
{
  const GgpuPass *pass;
  GgpuBatch *batch;
  int across; /* Groups. */
  int down;
} Reduce;

/* Launches a kernel, and reads the `size` bytes that it leaves in `totals`. */
static void
reduce_run (const Reduce *reduce, const char *kernel, GgpuMemory *totals, gpointer data, gsize size)
{
  g_autofree char *sizes
      = g_strdup_printf ("#define GROUP_SIZE %d\n#define GROUP_ROWS %d\n#define BINS %d\n",
                         GROUP_SIZE, GROUP_ROWS, GGPU_HISTOGRAM_BINS);
  GgpuProgram *program = ggpu_pass_program (reduce->pass, "reduce.cl", sizes);
  int group = ggpu_batch_group_width (reduce->batch, program, kernel, GROUP_SIZE);
  GgpuArg args[] = { GGPU_ARG_PASS (reduce->pass), ggpu_arg_memory (totals) };

  ggpu_batch_note (reduce->batch, kernel);
  ggpu_batch_launch (
      reduce->batch,
      &(GgpuLaunch){ program,
                     kernel,
                     GGPU_ARGS (args),
                     { group * reduce->across, reduce->down },
                     { group, 1 },
                     TRUE,
                     ggpu_pass_cost (reduce->pass, GROUP_ROWS * GROUP_SIZE / group, 100) });
  ggpu_batch_read (reduce->batch, totals, data, size);
  ggpu_batch_release (reduce->batch, totals);
}

static void
reduce_count (const Reduce *reduce, double *totals)
{
  guint32 counts[GGPU_HISTOGRAM_BINS] = { 0 };

  reduce_run (reduce, "histogram", ggpu_batch_upload (reduce->batch, counts, sizeof counts), counts,
              sizeof counts);
  for (int i = 0; i < GGPU_HISTOGRAM_BINS; i++)
    totals[i] += counts[i];
}

static void
reduce_combine (const Reduce *reduce, GgpuReductionKind kind, double *totals)
{
  int count = ggpu_totals_count (kind);
  int n_groups = reduce->across * reduce->down;
  gsize size = (gsize)n_groups * count * sizeof (float);
  g_autofree float *groups = g_malloc (size);

  reduce_run (reduce, kind == GGPU_REDUCE_SUM ? "sum" : "range",
              ggpu_batch_alloc (reduce->batch, size), groups, size);
  for (int group = 0; group < n_groups; group++)
    {
      double more[2 * GGPU_REDUCE_CHANNELS];

      for (int i = 0; i < count; i++)
        more[i] = groups[group * count + i];
      ggpu_totals_merge (kind, totals, more);
    }
}

void
ggpu_cl_reduce (const GgpuPass *pass, GgpuReductionKind kind, double *totals)
{
  const Reduce reduce = { pass, pass->batch, ggpu_divide_up (pass->dst->width, GROUP_SIZE),
                          ggpu_divide_up (pass->dst->height, GROUP_ROWS) };

  if (kind == GGPU_REDUCE_HISTOGRAM)
    reduce_count (&reduce, totals);
  else
    reduce_combine (&reduce, kind, totals);
}
