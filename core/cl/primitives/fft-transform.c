#include "cl/primitives/fft-transform.h"

#include <float.h>
#include <math.h>

enum
{
  ROOTS = 1 << 12, /* Its square exceeds the number of any node. */
  RADIX_BITS = 4,  /* The levels that an item takes in one stage of a group's work. */
  NO_SPECTRUM = -2,
};

/* The most levels for one group: its numbers then fill a little over half of 32 KB. */
static int
inner_most_bits (gboolean as_double)
{
  return GGPU_FFT_MIN_BITS - as_double;
}

/* The levels that an item takes in one trip through memory. AMD's registers don't hold five in
 * doubles. */
static int
outer_bits (const GgpuDevice *device, gboolean as_double)
{
  return as_double && device->vendor_id == GGPU_VENDOR_AMD ? 4 : 5;
}

char *
ggpu_fft_definitions (const GgpuPass *pass)
{
  const gboolean as_double = ggpu_step_needs_double (pass->step);

  return g_strdup_printf ("#define USE_DOUBLE %d\n"
                          "#define WIDENS %d\n"
                          "#define TOP_NODE %d\n"
                          "#define SAFE_EXP %d\n"
                          "#define SUBSET_SIZE %d\n"
                          "#define ROOTS %d\n"
                          "#define EXTREMES_GROUP %d\n"
                          "#define MOST_RATIO %d\n"
                          "#define LIMIT_STEP %d\n"
                          "#define FLAG_LEFT_OUT %d\n"
                          "#define FLAG_FAR_APART %d\n",
                          pass->as_double, ggpu_cl_widens (pass->step), GGPU_FFT_TOP_NODE,
                          GGPU_FFT_SAFE_EXP, GGPU_FFT_SUBSET_SIZE, ROOTS, GGPU_FFT_EXTREMES_GROUP,
                          GGPU_FFT_MOST_RATIO (as_double), GGPU_FFT_LIMIT_STEP (as_double),
                          GGPU_FFT_LEFT_OUT, GGPU_FFT_FAR_APART);
}

int
ggpu_fft_count_outer_passes (const GgpuPass *pass, int bits)
{
  const gboolean as_double = ggpu_step_needs_double (pass->step);

  return ggpu_divide_up (bits - inner_most_bits (as_double),
                         outer_bits (pass->batch->device, as_double));
}

static gsize
inner_group (const GgpuFftTransform *transform)
{
  return (gsize)1 << (transform->inner_bits - RADIX_BITS);
}

/* Compiles for the largest group that the device and the kernel allow. */
static void
inner_compile (GgpuFftTransform *transform, const char *common)
{
  GgpuBatch *batch = transform->batch;
  gsize most = MIN (batch->device->most_group, batch->device->most_items[0]);

  transform->inner_bits = inner_most_bits (transform->as_double);
  while (transform->inner_bits > 2 * RADIX_BITS && inner_group (transform) > most)
    transform->inner_bits--;
  for (;; transform->inner_bits--)
    {
      g_autofree char *definitions
          = g_strdup_printf ("%s#define INNER_BITS %d\n", common, transform->inner_bits);

      transform->inner_program = ggpu_batch_program (batch, "fft-inner.cl", definitions);
      most = ggpu_batch_most_group (batch, transform->inner_program, "fft_multiply");
      if (most >= inner_group (transform) || transform->inner_bits == 2 * RADIX_BITS)
        return;
    }
}

/* As root_read() in kernels/fft-butterfly.h takes them. */
static gpointer
roots_new (gpointer unused)
{
  static double roots[2][ROOTS][2];

  for (guint i = 0; i < ROOTS; i++)
    {
      ggpu_fft_root (i, &roots[0][i][0], &roots[0][i][1]);
      ggpu_fft_root (i * ROOTS, &roots[1][i][0], &roots[1][i][1]);
    }
  return roots;
}

static GgpuMemory *
weights_upload (GgpuBatch *batch, const GgpuMatrix *kernel, gboolean as_double)
{
  gsize count = ggpu_matrix_size (kernel);

  if (as_double || !ggpu_batch_is_live (batch))
    return ggpu_batch_upload (batch, kernel->values,
                              count * (as_double ? sizeof (double) : sizeof (float)));

  g_autofree float *floats = g_new (float, count);

  /* A tap stays one, however small. */
  for (gsize i = 0; i < count; i++)
    {
      double weight = kernel->values[i];

      floats[i] = weight != 0 && fabs (weight) < FLT_MIN ? FLT_MIN : (float)weight;
    }
  return ggpu_batch_upload (batch, floats, count * sizeof (float));
}

GgpuFftTransform
ggpu_fft_transform_new (const GgpuPass *pass, const GgpuFftBlocks *blocks)
{
  static GOnce roots = G_ONCE_INIT;
  GgpuBatch *batch = pass->batch;
  const GgpuStep *step = pass->step;
  gboolean as_double = ggpu_step_needs_double (step);
  g_autofree char *common = ggpu_fft_definitions (pass);
  g_autofree char *definitions = g_strdup_printf ("%s#define OUTER_BITS %d\n", common,
                                                  outer_bits (batch->device, as_double));
  gsize line_size = ggpu_fft_length (blocks->bits) * (as_double ? sizeof (double) : sizeof (float));
  GgpuFftTransform transform = {
    .batch = batch,
    .kernel = step->weights,
    .as_double = as_double,
    .widens = ggpu_cl_widens (step),
    .bits = blocks->bits,
    .outer_bits = outer_bits (batch->device, as_double),
    .pitch = blocks->pitch,
    .subset = NO_SPECTRUM,
  };

  transform.lines_program = ggpu_batch_program (batch, "fft-lines.cl", definitions);
  inner_compile (&transform, definitions);
  if (ggpu_batch_is_live (batch))
    transform.sums = ggpu_fft_sums (step->weights);
  transform.roots
      = ggpu_batch_table_of_reals (batch, g_once (&roots, roots_new, NULL), 4 * ROOTS, as_double);
  transform.weights = weights_upload (batch, step->weights, as_double);
  transform.kernel_line = ggpu_batch_alloc (batch, line_size);
  transform.spectrum = ggpu_batch_alloc (batch, line_size);
  return transform;
}

void
ggpu_fft_transform_release (GgpuFftTransform *transform)
{
  ggpu_batch_release (transform->batch, transform->weights);
  ggpu_batch_release (transform->batch, transform->kernel_line);
  ggpu_batch_release (transform->batch, transform->spectrum);
}

/* `width` is a power of two, as is the group, so no item lies beyond it. */
static void
lines_launch (const GgpuFftTransform *transform, const char *kernel, const GgpuArg *args,
              int n_args, int width, int count, double cost)
{
  int group = ggpu_batch_group_width (transform->batch, transform->lines_program, kernel,
                                      MIN (width, GGPU_FFT_EXTREMES_GROUP));

  ggpu_batch_launch (transform->batch, &(GgpuLaunch){ transform->lines_program,
                                                      kernel,
                                                      args,
                                                      n_args,
                                                      { width, count },
                                                      { group, 1 },
                                                      .cost = cost });
}

/* Where the lines lie between the first split and the last join. */
static GgpuMemory *
lines_inside (const GgpuFftLines *lines)
{
  return lines->wide ? lines->wide : lines->values;
}

/* Splits or joins the outer levels from `depth` on, as many as one trip takes. */
static void
outer_launch (const GgpuFftTransform *transform, const GgpuFftLines *lines, const char *kernel,
              int depth)
{
  int levels = MIN (transform->outer_bits, transform->bits - transform->inner_bits - depth);
  GgpuArg args[] = { ggpu_arg_memory (lines_inside (lines)),
                     ggpu_arg_memory (lines->wide && depth == 0 ? lines->values : NULL),
                     ggpu_arg_memory (lines->ranges),
                     ggpu_arg_memory (transform->roots),
                     ggpu_arg_int (transform->bits),
                     ggpu_arg_int (depth),
                     ggpu_arg_int (levels) };

  lines_launch (transform, kernel, GGPU_ARGS (args), 1 << (transform->bits - transform->outer_bits),
                lines->count, 2000);
}

static void
inner_launch (const GgpuFftTransform *transform, const GgpuFftLines *lines)
{
  GgpuArg args[] = { ggpu_arg_memory (lines_inside (lines)), ggpu_arg_memory (lines->ranges),
                     ggpu_arg_memory (transform->roots), ggpu_arg_memory (transform->spectrum),
                     ggpu_arg_int (transform->bits) };

  ggpu_batch_launch (transform->batch,
                     &(GgpuLaunch){ transform->inner_program,
                                    "fft_multiply",
                                    GGPU_ARGS (args),
                                    { 1 << (transform->bits - RADIX_BITS), lines->count },
                                    { inner_group (transform), 1 },
                                    .fixed_group = TRUE,
                                    .cost = 4000 });
}

/* Without ranges the one line is a kernel, and becomes the spectrum. */
static void
lines_transform (const GgpuFftTransform *transform, const GgpuFftLines *lines)
{
  int depth = 0;

  for (; depth < transform->bits - transform->inner_bits; depth += transform->outer_bits)
    outer_launch (transform, lines, "fft_split", depth);
  inner_launch (transform, lines);
  for (depth -= transform->outer_bits; lines->ranges && depth >= 0; depth -= transform->outer_bits)
    outer_launch (transform, lines, "fft_join", depth);
}

static void
spectrum_make (GgpuFftTransform *transform, int subset)
{
  GgpuArg args[] = { ggpu_arg_memory (transform->kernel_line), ggpu_arg_memory (transform->weights),
                     ggpu_arg_int2 (transform->kernel->width, transform->kernel->height),
                     ggpu_arg_int (transform->pitch), ggpu_arg_int (subset) };

  lines_launch (transform, "fft_spread", GGPU_ARGS (args), ggpu_fft_length (transform->bits), 1,
                50);
  lines_transform (transform, &(GgpuFftLines){ .count = 1, .values = transform->kernel_line });
  transform->subset = subset;
}

void
ggpu_fft_transform_correlate (GgpuFftTransform *transform, GgpuFftLines *lines, int subset)
{
  const int scale_run = 256;
  GgpuFftSums sums
      = subset == GGPU_FFT_WEIGHTS ? transform->sums : (GgpuFftSums){ GGPU_FFT_SUBSET_SIZE, 0 };
  GgpuArg range_args[] = { ggpu_arg_memory (lines->ranges),
                           ggpu_arg_memory (lines->extremes),
                           ggpu_arg_int (lines->parts),
                           ggpu_arg_reals ((double[]){ sums.positive, sums.negative }, 2,
                                           transform->as_double && !transform->widens),
                           ggpu_arg_memory (subset == GGPU_FFT_WEIGHTS ? lines->limits : NULL),
                           ggpu_arg_memory (lines->flags),
                           ggpu_arg_int (lines->turn) };
  GgpuArg scale_args[] = { ggpu_arg_memory (lines->values), ggpu_arg_memory (lines->ranges),
                           ggpu_arg_int (transform->bits) };

  if (transform->subset != subset)
    spectrum_make (transform, subset);
  lines_launch (transform, "fft_range", GGPU_ARGS (range_args), GGPU_FFT_EXTREMES_GROUP,
                lines->count, 1000);
  if (lines->flags && ggpu_batch_is_live (transform->batch))
    lines->flagged = ggpu_batch_mark (transform->batch);
  lines_launch (transform, "fft_scale", GGPU_ARGS (scale_args),
                MAX (ggpu_fft_length (transform->bits) / scale_run, GGPU_FFT_EXTREMES_GROUP),
                lines->count, 10 * scale_run);
  lines_transform (transform, lines);
}

void
ggpu_fft_transform_mark (const GgpuFftTransform *transform, const GgpuFftLines *lines,
                         GgpuMemory *marks)
{
  GgpuArg args[]
      = { ggpu_arg_memory (marks), ggpu_arg_memory (lines->values), ggpu_arg_memory (lines->ranges),
          ggpu_arg_int (transform->bits), ggpu_arg_int (transform->subset) };

  lines_launch (transform, "fft_mark", GGPU_ARGS (args), ggpu_fft_length (transform->bits),
                lines->count, 20);
}
