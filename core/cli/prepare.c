/* Fills the disk cache: a dry run of each filter builds its programs and queues their neighbours.
 */
#include "api/by-name.h"
#include "cl/programs.h"
#include "cl/render.h"
#include "cli/bar.h"
#include "cli/commands.h"
#include "run/backend.h"
#include "util/error.h"

/* GIMP's usual precisions, with and without alpha. */
static const char *const common_formats[] = {
  "R'G'B' u8", "R'G'B'A u8", "R'G'B' u16", "R'G'B'A u16", "RGB float", "RGBA float", NULL,
};

static char **chosen_formats;

static const GOptionEntry options[] = {
  { "format", 'f', 0, G_OPTION_ARG_STRING_ARRAY, &chosen_formats,
    "A babl format such as \"Y u16\", in place of the common ones; may be repeated", "NAME" },
  { NULL },
};

typedef struct
{
  const char *filter;
  const Babl *format;
  GgpuPlan *plan;
} Job;

static void
job_clear (gpointer job)
{
  ggpu_plan_unref (((Job *)job)->plan);
}

static gboolean
jobs_add (GArray *jobs, const char *filter, const char *const *formats, GError **error)
{
  for (; *formats; formats++)
    {
      if (!babl_format_exists (*formats))
        return ggpu_fail (error, "babl has no format \"%s\"", *formats);

      const Babl *format = babl_format (*formats);
      const Job job
          = { filter, format, ggpu_filter_plan_by_name (filter, format, format, NULL, 0, error) };

      if (!job.plan)
        return FALSE;
      g_array_append_val (jobs, job);
    }
  return TRUE;
}

/* With no `filters`, for all. */
static GArray *
jobs_new (char **filters, const char *const *formats, GError **error)
{
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (Job));

  g_array_set_clear_func (jobs, job_clear);
  for (const GgpuDescription *const *filter = ggpu_filters; *filter && !*filters; filter++)
    if (!jobs_add (jobs, (*filter)->name, formats, error))
      return NULL;
  for (; *filters; filters++)
    if (!jobs_add (jobs, *filters + (g_str_has_prefix (*filters, "gpu-") ? 4 : 0), formats, error))
      return NULL;
  return g_steal_pointer (&jobs);
}

/* A small piece may take another method than a whole picture. What the device can't run goes to
 * the C path, and needs no program. */
static gboolean
job_compile (const Job *job, GgpuContext *context, GgpuStats *stats, GError **error)
{
  const GeglRectangle photo = { 0, 0, 6000, 4000 };
  const GeglRectangle tile = { 0, 0, 64, 64 };
  guint64 bytes;

  if (ggpu_cl_measure (context, job->plan, &photo, &photo, TRUE, &bytes, stats, error)
      && ggpu_cl_measure (context, job->plan, &photo, &tile, TRUE, &bytes, stats, error))
    return ggpu_programs_build_all_queued (ggpu_context_programs (context), &stats->compiles,
                                           error);
  if ((*error)->code == GGPU_ERROR_UNSUPPORTED)
    g_clear_error (error);
  return !*error;
}

static GgpuExit
jobs_compile (const GArray *jobs, GgpuContext *context)
{
  GgpuBar bar = { g_get_monotonic_time () };
  GgpuStats stats = { 0 };
  int failures = 0;

  g_print ("Preparing %s.\n", ggpu_context_device (context)->name);
  for (guint i = 0; i < jobs->len; i++)
    {
      const Job *job = &g_array_index (jobs, Job, i);
      g_autoptr (GError) error = NULL;

      if (!job_compile (job, context, &stats, &error))
        {
          ggpu_bar_erase (&bar);
          g_printerr ("gpu-%s, %s: %s\n", job->filter, babl_get_name (job->format), error->message);
          failures++;
        }
      ggpu_bar_draw (&bar, (i + 1.0) / jobs->len, (int)i + 1, (int)jobs->len);
    }
  ggpu_bar_erase (&bar);
  g_print ("%d compiled, %d failed, in %.1f s.\n", stats.compiles, failures,
           ggpu_bar_count_seconds (&bar));
  return failures > 0 ? GGPU_EXIT_FAILURE : GGPU_EXIT_SUCCESS;
}

static GgpuExit
filters_prepare (char **filters, const char *const *formats)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) jobs = jobs_new (filters, formats, &error);

  if (error)
    return ggpu_usage_error ("%s", error->message);

  g_autoptr (GgpuContext) context = ggpu_backend_start (&error);

  if (context)
    return jobs_compile (jobs, context);
  if (!ggpu_backend_needs_no_device (error))
    {
      g_printerr ("GEGL_GPU_DEVICE is %s, but %s.\n", ggpu_backend_wanted (), error->message);
      return GGPU_EXIT_FAILURE;
    }
  g_print ("There is nothing to prepare: the built-in C path runs the filters, because %s.\n",
           error->message);
  return GGPU_EXIT_SUCCESS;
}

static GgpuExit
prepare_run (char **filters)
{
  g_auto (GStrv) formats = g_steal_pointer (&chosen_formats);

  gegl_init (NULL, NULL);

  const GgpuExit status
      = filters_prepare (filters, formats ? (const char *const *)formats : common_formats);

  gegl_exit ();
  return status;
}

const GgpuCommand ggpu_command_prepare = {
  .name = "prepare",
  .summary = "Compile the filters for the GPU now, so that no first use waits",
  .description
  = "It takes all filters unless some are named, in RGB and RGBA of 8 bits, 16 bits and float,\n"
    "with their default choices and any radius. Run it again after updating gegl-gpu or the\n"
    "driver. It can be stopped at any time, and keeps what is done.\n",
  .operands = "[FILTER...]",
  .options = options,
  .run = prepare_run,
};
