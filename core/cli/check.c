/* Filters a picture of noise on the chosen back end, with no recovery in between, and works each
 * pixel out again from the filter's definition. */
#include "api/by-name.h"
#include "cl/render.h"
#include "cli/commands.h"
#include "native/native.h"
#include "run/backend.h"
#include "util/error.h"

#include <math.h>
#include <stdlib.h>

enum
{
  WIDTH = 150,
  HEIGHT = 70,
  CHANNELS = 4,
  N_VALUES = WIDTH * HEIGHT * CHANNELS,
  RADIUS = 2,
  SIDE = 2 * RADIUS + 1,
  WINDOW = SIDE * SIDE,
};

typedef struct
{
  const char *name;
  const char *format;
  double tolerance;
  double (*reduce) (double window[WINDOW]);
  const GeglGpuArg *args;
  int n_args;
} Check;

static const int radius = RADIUS;

/* Lopsided, not separable, and with a sum below 1. */
/* clang-format off */
static const double weights[WINDOW] = {
  0.00, 0.01, 0.02, 0.05, 0.03,
  0.02, 0.02, 0.03, 0.04, 0.02,
  0.01, 0.00, 0.01, 0.02, 0.05,
  0.03, 0.01, 0.02, 0.03, 0.04,
  0.02, 0.01, 0.00, 0.01, 0.02,
};
/* clang-format on */

/* All stored numbers are filtered as they are. The box blur's format is linear already. */
static const GeglGpuArg window_args[] = {
  GEGL_GPU_ARG_SCALAR ("radius", GEGL_GPU_TYPE_S32, &radius),
  GEGL_GPU_ARG_TEXT ("alpha", "separate"),
};
static const GeglGpuArg kernel_args[] = {
  GEGL_GPU_ARG_MATRIX ("kernel", GEGL_GPU_TYPE_DOUBLE, SIDE, SIDE, weights),
  GEGL_GPU_ARG_TEXT ("alpha", "separate"),
  GEGL_GPU_ARG_TEXT ("light", "stored"),
};

static int
values_compare (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double
reduce_min (double window[WINDOW])
{
  qsort (window, WINDOW, sizeof *window, values_compare);
  return window[0];
}

static double
reduce_median (double window[WINDOW])
{
  qsort (window, WINDOW, sizeof *window, values_compare);
  return window[WINDOW / 2];
}

static double
reduce_mean (double window[WINDOW])
{
  double sum = 0;

  for (int i = 0; i < WINDOW; i++)
    sum += window[i];
  return sum / WINDOW;
}

static double
reduce_weighted (double window[WINDOW])
{
  double sum = 0;

  for (int i = 0; i < WINDOW; i++)
    sum += weights[i] * window[i];
  return sum;
}

static const Check checks[] = {
  { "min", "RGBA u8", 0, reduce_min, window_args, G_N_ELEMENTS (window_args) },
  { "boxblur", "RGBA float", 1e-5, reduce_mean, window_args, G_N_ELEMENTS (window_args) },
  { "filter2d", "RGBA u16", 1e-5 + 0.5 / G_MAXUINT16, reduce_weighted, kernel_args,
    G_N_ELEMENTS (kernel_args) },
  { "median", "RGBA u8", 0, reduce_median, window_args, G_N_ELEMENTS (window_args) },
};

static GeglBuffer *
buffer_new_noise (const GeglRectangle *extent, const Babl *format)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autofree double *values = g_new (double, N_VALUES);
  GeglBuffer *buffer = gegl_buffer_new (extent, format);

  for (int i = 0; i < N_VALUES; i++)
    values[i] = g_rand_double (random);
  gegl_buffer_set (buffer, extent, 0, babl_format ("RGBA double"), values, GEGL_AUTO_ROWSTRIDE);
  return buffer;
}

static double *
buffer_dup_values (GeglBuffer *buffer)
{
  double *values = g_new (double, N_VALUES);

  gegl_buffer_get (buffer, NULL, 1, babl_format ("RGBA double"), values, GEGL_AUTO_ROWSTRIDE,
                   GEGL_ABYSS_NONE);
  return values;
}

static gboolean
check_judge (const Check *check, GeglBuffer *input, GeglBuffer *output, GError **error)
{
  g_autofree double *before = buffer_dup_values (input);
  g_autofree double *after = buffer_dup_values (output);

  for (int i = 0; i < N_VALUES; i++)
    {
      int x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH;
      double window[WINDOW];

      for (int k = 0; k < WINDOW; k++)
        {
          int column = CLAMP (x + k % SIDE - RADIUS, 0, WIDTH - 1);
          int row = CLAMP (y + k / SIDE - RADIUS, 0, HEIGHT - 1);

          window[k] = before[(row * WIDTH + column) * CHANNELS + i % CHANNELS];
        }

      double expected = check->reduce (window);

      if (!(fabs (after[i] - expected) <= check->tolerance))
        return ggpu_fail_with (error, GGPU_ERROR_DEVICE, "the pixel at %d, %d has %g for %g", x, y,
                               after[i], expected);
    }
  return TRUE;
}

/* A NULL `context` is the C path. */
static gboolean
plan_render (GgpuContext *context, const GgpuPlan *plan, GeglBuffer *input, GeglBuffer *output,
             GError **error)
{
  const GeglRectangle *extent = gegl_buffer_get_extent (input);
  GgpuSource source = ggpu_source_for_buffer (input, plan->input.format, extent);
  GgpuSink sink = ggpu_sink_for_buffer (output);
  const GgpuPiece piece = { plan, &source, *extent, &sink };
  GgpuStats stats = { 0 };
  guint64 bytes;

  if (!context)
    return ggpu_native_render (&piece, error);
  return ggpu_cl_measure (context, plan, extent, extent, TRUE, &bytes, &stats, error)
         && ggpu_cl_render (context, &piece, bytes, &stats, error);
}

static gboolean
check_passes (const Check *check, GgpuContext *context)
{
  const GeglRectangle extent = { 0, 0, WIDTH, HEIGHT };
  const Babl *format = babl_format (check->format);
  g_autoptr (GError) error = NULL;
  g_autoptr (GeglBuffer) input = buffer_new_noise (&extent, format);
  g_autoptr (GeglBuffer) output = gegl_buffer_new (&extent, format);
  g_autoptr (GgpuPlan) plan
      = ggpu_filter_plan_by_name (check->name, format, NULL, check->args, check->n_args, &error);

  g_print ("  gpu-%-9s %-11s ", check->name, check->format);
  if (plan && plan_render (context, plan, input, output, &error)
      && check_judge (check, input, output, &error))
    g_print ("ok\n");
  else
    g_print ("FAILED: %s\n", error->message);
  return !error;
}

static GgpuExit
check_run (char **operands)
{
  const char *wanted = ggpu_backend_wanted ();
  g_autoptr (GError) error = NULL;
  g_autoptr (GgpuContext) context = ggpu_backend_start (&error);
  int failures = 0;

  if (context)
    g_print ("Checking %s.\n", ggpu_context_device (context)->name);
  else if (ggpu_backend_needs_no_device (error))
    g_print ("Checking the built-in C path, because %s.\n", error->message);
  else
    {
      g_print ("FAILED: GEGL_GPU_DEVICE is %s, but %s.\n", wanted, error->message);
      return GGPU_EXIT_FAILURE;
    }

  gegl_init (NULL, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (checks); i++)
    failures += !check_passes (&checks[i], context);
  gegl_exit ();
  g_print ("%d passed, %d failed\n", (int)G_N_ELEMENTS (checks) - failures, failures);
  return failures > 0 ? GGPU_EXIT_FAILURE : GGPU_EXIT_SUCCESS;
}

const GgpuCommand ggpu_command_check = {
  .name = "check",
  .summary = "Run a few filters on the chosen device, and check every pixel",
  .description
  = "Under auto with no GPU, it checks the built-in C path. The exit status is 1 if the\n"
    "device is missing, fails or gives a wrong pixel.\n",
  .run = check_run,
};
