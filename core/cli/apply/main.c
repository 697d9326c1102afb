/* `gegl-gpu apply`. It is a program of its own, so that nothing else loads libvips. */
#include "cli/apply/batch.h"
#include "cli/apply/chain.h"
#include "cli/apply/draft.h"
#include "cli/apply/picture.h"
#include "cli/commands.h"
#include "util/error.h"

#include <locale.h>

enum
{
  LEAST_MEGABYTES = 16,
  MOST_WORKERS = 256,
};

typedef struct
{
  char **inputs;
  char *output;
  char *format;
  char *content;
  int megabytes;
  gboolean lists_words;
  GgpuBatchOptions batch;
} Arguments;

static void
arguments_clear (Arguments *arguments)
{
  g_strfreev (arguments->inputs);
  g_free (arguments->output);
  g_free (arguments->format);
  g_free (arguments->content);
  g_clear_pointer (&arguments->batch.chain, g_ptr_array_unref);
  g_clear_pointer (&arguments->batch.files, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static gboolean
arguments_parse (Arguments *arguments, int argc, char **argv, GError **error)
{
  GgpuBatchOptions *batch = &arguments->batch;
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &arguments->output,
      "The output file, or a folder for the outputs", "PATH" },
    { "format", 0, 0, G_OPTION_ARG_STRING, &arguments->format,
      "Write jpg, png, tif, webp or fits into the folder", "SUFFIX" },
    { "quality", 0, 0, G_OPTION_ARG_INT, &batch->quality,
      "Of JPEG and WebP (95); WebP at 100 is lossless", "1..100" },
    { "content", 0, 0, G_OPTION_ARG_STRING, &arguments->content,
      "What the files hold: auto, pictures or measurements", "KIND" },
    { "force", 0, 0, G_OPTION_ARG_NONE, &batch->may_replace, "Replace existing files" },
    { "skip-existing", 0, 0, G_OPTION_ARG_NONE, &batch->skips_existing,
      "Pass over inputs whose outputs exist" },
    { "jobs", 'j', 0, G_OPTION_ARG_INT, &batch->n_workers, "Files at a time (one for each core)",
      "N" },
    { "memory", 0, 0, G_OPTION_ARG_INT, &arguments->megabytes,
      "For the pixels of all those files (2048)", "MB" },
    { "list", 0, 0, G_OPTION_ARG_NONE, &arguments->lists_words,
      "List the filters and their settings" },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments->inputs, NULL,
      "IN... -o FILE_OR_FOLDER -- FILTER [SETTING=VALUE...]..." },
    { 0 },
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);

  g_option_context_set_summary (context, GGPU_APPLY_SUMMARY);
  g_option_context_set_description (
      context,
      "IN is a " GGPU_FORMAT_NAMES " file, or a folder of them. For example:\n\n"
      "  gegl-gpu apply scans -o clean -- gpu-median radius=3 gpu-unsharp amount=0.5\n\n"
      "A filter of two pictures takes aux=FILE, or aux=FOLDER for the file there that has\n"
      "the input's name. In measurements, light=auto means stored.\n\n"
      "Exit status: 0 if all is well, 1 if a file failed, and 2 after a mistake in the\n"
      "command line.\n");
  g_option_context_add_main_entries (context, entries, NULL);
  return g_option_context_parse (context, &argc, &argv, error);
}

static gboolean
arguments_check (Arguments *arguments, GError **error)
{
  static const char *const contents[] = { "auto", "pictures", "measurements" };
  GgpuBatchOptions *batch = &arguments->batch;

  while (arguments->content && !g_str_equal (arguments->content, contents[batch->content]))
    if (++batch->content == G_N_ELEMENTS (contents))
      return ggpu_fail (error, "--content takes auto, pictures or measurements");
  if (!arguments->inputs)
    return ggpu_fail (error, "no input given");
  if (!arguments->output || !*arguments->output)
    return ggpu_fail (error, "no output given: add -o FILE_OR_FOLDER");
  if (batch->quality < 1 || batch->quality > 100)
    return ggpu_fail (error, "--quality must be from 1 to 100");
  if (batch->n_workers < 1 || batch->n_workers > MOST_WORKERS)
    return ggpu_fail (error, "--jobs must be from 1 to %d", MOST_WORKERS);
  if (arguments->megabytes < LEAST_MEGABYTES)
    return ggpu_fail (error, "--memory must be at least %d", LEAST_MEGABYTES);
  batch->memory = (guint64)arguments->megabytes << 20;
  return !batch->may_replace || !batch->skips_existing
         || ggpu_fail (error, "--force and --skip-existing contradict each other");
}

/* `words` is NULL if there was no "--". */
static gboolean
arguments_resolve (Arguments *arguments, char **words, GError **error)
{
  GgpuBatchOptions *batch = &arguments->batch;
  g_autofree char *suffix = arguments->format ? g_strconcat (".", arguments->format, NULL) : NULL;

  if (suffix && (!ggpu_format_for_name (suffix) || strpbrk (arguments->format, "./")))
    return ggpu_fail (error, "--format takes jpg, png, tif, webp or fits");
  if (!words)
    return ggpu_fail (error, "the filters must follow \"--\"");
  return (batch->chain = ggpu_chain_parse (words, error))
         && (batch->files = ggpu_files_list (arguments->inputs, arguments->output, suffix, error));
}

static GgpuExit
command_run (int argc, char **argv)
{
  g_auto (Arguments) arguments = {
    .megabytes = 2048,
    .batch = { .quality = 95, .n_workers = (int)MIN (g_get_num_processors (), MOST_WORKERS) },
  };
  g_autoptr (GError) error = NULL;
  int n_own = 0;

  while (n_own < argc && !g_str_equal (argv[n_own], "--"))
    n_own++;
  if (!arguments_parse (&arguments, n_own, argv, &error)
      || (!arguments.lists_words && !arguments_check (&arguments, &error)))
    return ggpu_usage_error ("%s", error->message);

  gegl_init (NULL, NULL);
  if (arguments.lists_words)
    {
      ggpu_chain_print_words ();
      return GGPU_EXIT_SUCCESS;
    }
  if (!arguments_resolve (&arguments, n_own < argc ? argv + n_own + 1 : NULL, &error))
    return ggpu_usage_error ("%s", error->message);
  if (VIPS_INIT (argv[0]))
    vips_error_exit (NULL);

  /* One thread for each file keeps its rows in order, and no file is read twice. */
  vips_concurrency_set (1);
  vips_cache_set_max (0);
  return ggpu_apply_batch (&arguments.batch) ? GGPU_EXIT_SUCCESS : GGPU_EXIT_FAILURE;
}

/* Two parts of GEGL's start take longer than a small file. From its cache, babl may rebuild tables
 * of 256 MB for other programs' conversions. And only a kernel in a picture needs a module. */
static void
start_shorten (char **words)
{
  g_setenv ("BABL_INHIBIT_CACHE", "1", FALSE);
  while (*words && !strstr (*words, "file="))
    words++;
  if (!*words)
    g_setenv ("GEGL_PATH", "", TRUE);
}

/* gegl_exit() stops the thread that writes the swap file, and warns if that had work left. */
static void
swap_wait (void)
{
  gboolean is_busy;

  while (g_object_get (gegl_stats (), "swap-busy", &is_busy, NULL), is_busy)
    g_usleep (1000);
}

int
main (int argc, char **argv)
{
  setlocale (LC_CTYPE, "");
  g_set_prgname ("gegl-gpu apply");
  start_shorten (argv);
  ggpu_drafts_guard ();

  GgpuExit status = command_run (argc, argv);

  swap_wait ();
  gegl_exit ();
  return ggpu_exit_status (status);
}
