/* Dense correlation by FFT: pixels into lines, some blocks at a time, and back. */
#include "cl/primitives/fft-transform.h"
#include "cl/primitives/pass.h"

#include <float.h>

enum
{
  PACK_SPAN = 4096, /* The places of a line that one group fills. */
  LEAST_ROOM = 2 << 20,
  USUAL_ROOM = 256 << 20, /* A device with much memory allows more. */
  MOST_KEPT = 2,          /* An iteration has a kernel and its reverse. */
};

/* Costs are in the direct method's multiplications. */
#define TRIP_COST 48.0 /* One number read and written. */
#define FIXED_TRIPS 4  /* What packing, the inner levels and unpacking take. */
#define ROUND_COST 8e6 /* A round's launches, for each compute unit that they keep idle. */

/* With fewer results than this for each compute unit, the direct method gets no quicker. */
#define LEAST_DIRECT_NUMBERS 3200.0

typedef struct
{
  GgpuFftDemand demand;
  const GgpuPass *pass;
} Demand;

/* A kernel's transform, which serves any step with that kernel in blocks of the same shape. */
typedef struct
{
  GgpuMatrix *weights;
  GgpuFftBlocks blocks;
  GgpuFftTransform transform;
} Kept;

typedef struct
{
  const GgpuPass *pass;
  GgpuProgram *program;
  GgpuFftBlocks blocks;
  GgpuFftTransform *transform;
  GgpuFftLines lines;
  GgpuMemory *marks; /* For each place, whether its window holds a number above the limit. */
  int together;      /* The blocks of a round, but for the last. */
  int n_rounds;
  int round;
  int count; /* The blocks of this one. */
} Job;

/* The pixels that an item packs or unpacks at once. */
static int
pass_count_at_once (const GgpuPass *pass)
{
  return pass->step->from.channels == 1 ? 4 : 1;
}

static gsize
pass_real_size (const GgpuPass *pass)
{
  return pass->as_double ? sizeof (double) : sizeof (float);
}

/* The bytes that lines should keep to. It follows the input's size, so that a smaller piece needs
 * less memory. */
static double
pass_room (const GgpuPass *pass)
{
  guint64 allowed = MAX (USUAL_ROOM, ggpu_context_budget (pass->batch->context) / 8);
  guint64 most = MIN (allowed, ggpu_device_largest_buffer (pass->batch->device) / 2);

  return CLAMP (2.0 * pass->src->height * pass->src->width * pass->value_size, LEAST_ROOM, most);
}

static double
block_size (const GgpuPass *pass, const GgpuFftBlocks *blocks)
{
  return (double)ggpu_fft_length (blocks->bits) * ggpu_step_count_channels (pass->step)
         * pass_real_size (pass);
}

static int
blocks_count_rounds (const GgpuPass *pass, const GgpuFftBlocks *blocks)
{
  double size = block_size (pass, blocks) * (ggpu_cl_widens (pass->step) ? 2 : 1);

  return ggpu_divide_up (blocks->count, MAX ((int)(pass_room (pass) / size), 1));
}

static double
blocks_cost (const GgpuFftDemand *demand, const GgpuFftBlocks *blocks)
{
  const GgpuPass *pass = ((const Demand *)demand)->pass;
  double lines = (double)blocks->count * ggpu_step_count_channels (pass->step) + 1;
  int trips = FIXED_TRIPS + 2 * ggpu_fft_count_outer_passes (pass, blocks->bits);
  int rounds = 1 + blocks_count_rounds (pass, blocks);

  return TRIP_COST * trips * lines * ggpu_fft_length (blocks->bits)
         + ROUND_COST * rounds * pass->batch->device->compute_units;
}

static int
job_first_block (const Job *job)
{
  return job->round * job->together;
}

#define GGPU_ARG_JOB(job)                                                            \
  GGPU_ARG_PASS ((job)->pass),                                                       \
      ggpu_arg_int4 ((job)->blocks.width, (job)->blocks.height, (job)->blocks.pitch, \
                     (job)->blocks.bits),                                            \
      ggpu_arg_int2 ((job)->blocks.columns, job_first_block (job))

static void
job_pack (const Job *job, const GgpuMemory *limits, gboolean counting)
{
  GgpuBatch *batch = job->pass->batch;
  const GgpuHalo *halo = &job->pass->step->halo;
  int span = ggpu_fft_length (job->blocks.bits) / job->lines.parts;
  int group = ggpu_batch_group_width (batch, job->program, "fft_pack", GGPU_FFT_EXTREMES_GROUP);
  GgpuArg args[]
      = { GGPU_ARG_JOB (job),
          ggpu_arg_memory (job->lines.values),
          ggpu_arg_memory (job->lines.extremes),
          ggpu_arg_memory (limits),
          ggpu_arg_memory (job->lines.flags),
          ggpu_arg_int (job->lines.turn),
          ggpu_arg_int4 (halo->left, halo->top, halo->left + halo->right, halo->top + halo->bottom),
          ggpu_arg_int (span),
          ggpu_arg_int (counting) };

  ggpu_batch_launch (batch, &(GgpuLaunch){ job->program,
                                           "fft_pack",
                                           GGPU_ARGS (args),
                                           { job->lines.parts * group, job->count },
                                           { group, 1 },
                                           .fixed_group = TRUE,
                                           .cost = 300.0 * span / group });
}

static void
job_unpack (const Job *job, const GgpuMemory *marks, const GgpuMemory *earlier,
            const GgpuMemory *later)
{
  const GgpuPass *pass = job->pass;
  const int at_once = pass_count_at_once (pass);
  const int items = job->blocks.width * ggpu_divide_up (job->blocks.height, at_once);
  GgpuArg args[] = { GGPU_ARG_JOB (job),
                     ggpu_arg_memory (job->lines.values),
                     ggpu_arg_memory (job->lines.ranges),
                     ggpu_arg_memory (marks),
                     ggpu_arg_memory (earlier),
                     ggpu_arg_memory (later),
                     ggpu_arg_real (ggpu_fft_alpha_noise (pass->step), pass->as_double) };

  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ job->program,
                                                 "fft_unpack",
                                                 GGPU_ARGS (args),
                                                 { items, job->count },
                                                 { 256, 1 },
                                                 .cost = 300.0 * at_once });
}

static void
job_start_round (Job *job, int round)
{
  job->round = job->lines.turn = round;
  job->count = MIN (job->together, job->blocks.count - job_first_block (job));
  job->lines.count = job->count * ggpu_step_count_channels (job->pass->step);
}

static void
job_correlate (Job *job, const GgpuMemory *limits)
{
  job_pack (job, limits, FALSE);
  ggpu_fft_transform_correlate (job->transform, &job->lines, GGPU_FFT_WEIGHTS);
}

static void
job_mark (Job *job, const GgpuMemory *limits)
{
  for (int subset = 0; subset < ggpu_fft_count_subsets (job->pass->step->weights); subset++)
    {
      job_pack (job, limits, TRUE);
      ggpu_fft_transform_correlate (job->transform, &job->lines, subset);
      ggpu_fft_transform_mark (job->transform, &job->lines, job->marks);
    }
}

static void
job_replace_flags (Job *job, int count)
{
  g_autofree cl_int *zeros = g_new0 (cl_int, count);

  ggpu_batch_release (job->pass->batch, job->lines.flags);
  job->lines.flags = ggpu_batch_upload (job->pass->batch, zeros, count * sizeof *zeros);
}

static void
job_reset_limits (Job *job)
{
  int count = job->together * ggpu_step_count_channels (job->pass->step);
  g_autofree double *limits = g_new (double, count);

  for (int i = 0; i < count; i++)
    limits[i] = job->pass->as_double ? DBL_MAX : FLT_MAX;

  g_autoptr (GBytes) reals = ggpu_reals_new (limits, count, job->pass->as_double);

  ggpu_batch_release (job->pass->batch, job->lines.limits);
  job->lines.limits = ggpu_batch_upload (job->pass->batch, g_bytes_get_data (reals, NULL),
                                         g_bytes_get_size (reals));
}

/* Runs a round again, with each limit that its lines need. */
static void
job_repeat_round (Job *job, cl_int flags)
{
  GgpuBatch *batch = job->pass->batch;
  GgpuMemory *results
      = flags & GGPU_FFT_FAR_APART
            ? ggpu_batch_alloc (batch, job->count * (guint64)block_size (job->pass, &job->blocks))
            : NULL;

  job->lines.turn = 0;
  if (results)
    job_reset_limits (job);
  if (flags & GGPU_FFT_LEFT_OUT)
    job_mark (job, NULL);
  job_correlate (job, NULL);
  job_unpack (job, flags & GGPU_FFT_LEFT_OUT ? job->marks : NULL, NULL, results);

  while (flags & GGPU_FFT_FAR_APART)
    {
      job_replace_flags (job, 1);
      job_mark (job, job->lines.limits);
      job_correlate (job, job->lines.limits);
      job_unpack (job, job->marks, results, results);
      ggpu_batch_read (batch, job->lines.flags, &flags, sizeof flags);
    }
  ggpu_batch_release (batch, results);
}

/* Numbers above a limit are rare, and waiting to hear of them would leave the device idle. So every
 * round runs as if there were none, and those that met some run again. */
static void
job_run (Job *job)
{
  g_autofree cl_int *flags = g_new0 (cl_int, job->n_rounds);

  for (int round = 0; round < job->n_rounds; round++)
    {
      job_start_round (job, round);
      job_correlate (job, NULL);
      job_unpack (job, NULL, NULL, NULL);
    }
  if (job->lines.flags)
    ggpu_batch_read_after (job->pass->batch, job->lines.flagged, job->lines.flags, flags,
                           job->n_rounds * sizeof *flags);
  if (job->lines.flags && !job->pass->batch->queue) /* A dry batch measures the most memory. */
    flags[0] = GGPU_FFT_FAR_APART;
  for (int round = 0; round < job->n_rounds; round++)
    if (flags[round])
      {
        job_start_round (job, round);
        job_repeat_round (job, flags[round]);
      }
}

static GgpuProgram *
pixels_program (const GgpuPass *pass)
{
  g_autofree char *common = ggpu_fft_definitions (pass);
  g_autofree char *definitions
      = g_strdup_printf ("%s#define FIRST_CHANNEL %d\n#define LINES %d\n#define AT_ONCE %d\n",
                         common, ggpu_step_first_channel (pass->step),
                         ggpu_step_count_channels (pass->step), pass_count_at_once (pass));

  return ggpu_pass_program (pass, "fft-pixels.cl", definitions);
}

static void
job_alloc (Job *job)
{
  GgpuBatch *batch = job->pass->batch;
  int length = ggpu_fft_length (job->blocks.bits);
  guint64 n_lines = (guint64)job->together * ggpu_step_count_channels (job->pass->step);
  guint64 column = n_lines * pass_real_size (job->pass);

  job->lines.parts = ggpu_divide_up (length, PACK_SPAN);
  job->lines.values = ggpu_batch_alloc (batch, column * length);
  if (job->transform->widens)
    job->lines.wide = ggpu_batch_alloc (batch, n_lines * length * sizeof (double));
  job->lines.extremes = ggpu_batch_alloc (batch, column * job->lines.parts * 2);
  job->lines.ranges = ggpu_batch_alloc (batch, column * GGPU_FFT_RANGE_REALS);
  if (ggpu_type_is_integer (job->pass->step->from.type) || job->pass->step->is_finite)
    return;
  job->marks = ggpu_batch_alloc (batch, n_lines * length);
  job->lines.limits = ggpu_batch_alloc (batch, column);
  job_replace_flags (job, job->n_rounds);
}

static void
job_release (Job *job)
{
  GgpuMemory *all[] = { job->lines.values, job->lines.wide,  job->lines.extremes, job->lines.ranges,
                        job->lines.limits, job->lines.flags, job->marks };

  for (gsize i = 0; i < G_N_ELEMENTS (all); i++)
    ggpu_batch_release (job->pass->batch, all[i]);
}

static void
kept_free (gpointer data)
{
  Kept *kept = data;

  ggpu_matrix_unref (kept->weights);
  g_free (kept);
}

/* The batch's transform of the pass's kernel, with its blocks laid over the pass's output; or NULL
 * if there is none, or `fresh` blocks are clearly quicker. */
static Kept *
kept_find (const Demand *demand, const GgpuFftBlocks *fresh)
{
  const double most_waste = 1.15;
  const GgpuPass *pass = demand->pass;
  const GPtrArray *all = pass->batch->transforms;

  for (guint i = 0; all && i < all->len; i++)
    {
      Kept *kept = all->pdata[i];
      GgpuFftBlocks *blocks = &kept->blocks;

      blocks->columns = ggpu_divide_up (pass->dst->width, blocks->width);
      blocks->count = blocks->columns * ggpu_divide_up (pass->dst->height, blocks->height);
      if (kept->weights == pass->step->weights
          && kept->transform.as_double == ggpu_step_needs_double (pass->step)
          && kept->transform.widens == ggpu_cl_widens (pass->step)
          && blocks_cost (&demand->demand, blocks) <= most_waste * fresh->cost)
        return kept;
    }
  return NULL;
}

/* It replaces the oldest. */
static Kept *
kept_add (const GgpuPass *pass, const GgpuFftBlocks *blocks)
{
  GgpuBatch *batch = pass->batch;
  Kept *kept = g_new (Kept, 1);

  if (!batch->transforms)
    batch->transforms = g_ptr_array_new_with_free_func (kept_free);
  if (batch->transforms->len == MOST_KEPT)
    {
      ggpu_fft_transform_release (&((Kept *)batch->transforms->pdata[0])->transform);
      g_ptr_array_remove_index (batch->transforms, 0);
    }
  *kept = (Kept){ ggpu_matrix_ref (pass->step->weights), *blocks,
                  ggpu_fft_transform_new (pass, blocks) };
  g_ptr_array_add (batch->transforms, kept);
  return kept;
}

static void
pass_run (const GgpuPass *pass, Kept *kept)
{
  const GgpuFftBlocks *blocks = &kept->blocks;
  Job job = { pass, pixels_program (pass), *blocks, &kept->transform };

  ggpu_batch_note (pass->batch, "fft");
  job.together = ggpu_divide_up (blocks->count, blocks_count_rounds (pass, blocks));
  job.n_rounds = ggpu_divide_up (blocks->count, job.together);
  job_alloc (&job);
  job_run (&job);
  job_release (&job);
}

gboolean
ggpu_cl_try_fft (const GgpuPass *pass, double multiplications)
{
  const GgpuClImage *dst = pass->dst;
  Demand demand = { { pass->step, dst->width, dst->height, 8, 1, blocks_cost }, pass };
  double lanes = (double)pass->value_size / pass_real_size (pass);
  double numbers = MAX (lanes * dst->width * dst->height,
                        LEAST_DIRECT_NUMBERS * pass->batch->device->compute_units);

  if (multiplications < FIXED_TRIPS * TRIP_COST)
    return FALSE;

  GgpuFftBlocks blocks = ggpu_fft_blocks_choose (&demand.demand);

  if (blocks.cost >= multiplications * numbers)
    return FALSE;

  Kept *kept = kept_find (&demand, &blocks);

  pass_run (pass, kept ? kept : kept_add (pass, &blocks));
  return TRUE;
}
