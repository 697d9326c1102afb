#include "support/log.h"

#include <stdio.h>
#include <string.h>

static GMutex mutex;
static GPtrArray *requests;
static GHashTable *devices;

static GPtrArray *warnings;
static guint warning_handler;
static GLogLevelFlags fatal_levels;

static char *
line_dup_field (const char *line, const char *name)
{
  g_autofree char *key = g_strconcat (" ", name, "=", NULL);
  const char *value = strstr (line, key);

  if (!value)
    g_error ("no %s in \"%s\"", name, line);
  value += strlen (key);
  if (*value == '"')
    return g_strndup (value + 1, strcspn (value + 1, "\""));
  return g_strndup (value, strcspn (value, " \n"));
}

static void
line_read_numbers (const char *line, const char *name, int *numbers, int n)
{
  g_autofree char *field = line_dup_field (line, name);
  char *next = field;

  for (int i = 0; i < n; i++)
    numbers[i] = (int)g_ascii_strtoll (next + (i > 0), &next, 10);
}

GgpuTestRequest *
ggpu_test_request_new (const char *line)
{
  GgpuTestRequest *request;
  int rect[4];

  if (!g_str_has_prefix (line, "gegl-gpu: op="))
    return NULL;

  request = g_new0 (GgpuTestRequest, 1);
  request->line = g_strchomp (g_strdup (line));
  request->op = line_dup_field (line, "op");
  request->backend = line_dup_field (line, "backend");
  request->device = line_dup_field (line, "device");
  request->algorithm = line_dup_field (line, "algorithm");
  line_read_numbers (line, "pieces", &request->pieces, 1);
  line_read_numbers (line, "bands", &request->bands, 1);
  line_read_numbers (line, "compiles", &request->compiles, 1);
  if (strstr (line, " queued=")) /* The benchmark also runs the module of version 0.1.0. */
    line_read_numbers (line, "queued", &request->queued, 1);
  line_read_numbers (line, "rect", rect, 4);
  gegl_rectangle_set (&request->rect, rect[0], rect[1], rect[2], rect[3]);
  return request;
}

void
ggpu_test_request_free (GgpuTestRequest *request)
{
  g_free (request->line);
  g_free (request->op);
  g_free (request->backend);
  g_free (request->device);
  g_free (request->algorithm);
  g_free (request);
}

static GPtrArray *
requests_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify)ggpu_test_request_free);
}

static void
log_printerr (const char *text)
{
  GgpuTestRequest *request = ggpu_test_request_new (text);

  if (!request || g_test_verbose ())
    fputs (text, stderr);
  if (!request)
    return;

  g_mutex_lock (&mutex);
  if (!g_str_equal (request->algorithm, "copy")
      && g_hash_table_add (devices, g_strdup (request->device)))
    {
      printf ("# device: %s\n", request->device);
      fflush (stdout);
    }
  g_ptr_array_add (requests, request);
  g_mutex_unlock (&mutex);
}

void
ggpu_test_log_init (void)
{
  requests = requests_new ();
  devices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_setenv ("GEGL_GPU_DEBUG", "1", TRUE);
  g_set_printerr_handler (log_printerr);
}

GPtrArray *
ggpu_test_take_requests (void)
{
  GPtrArray *taken;

  g_mutex_lock (&mutex);
  taken = requests;
  requests = requests_new ();
  g_mutex_unlock (&mutex);
  return taken;
}

const char *
ggpu_test_backend (void)
{
  const char *device = g_getenv ("GEGL_GPU_DEVICE");

  if (!device || !*device || g_str_equal (device, "native") || g_str_equal (device, "auto"))
    return "native";
  return "opencl";
}

GPtrArray *
ggpu_test_take_checked_requests (void)
{
  GPtrArray *taken = ggpu_test_take_requests ();

  g_assert_cmpuint (taken->len, >, 0);
  for (guint i = 0; i < taken->len; i++)
    {
      const GgpuTestRequest *request = taken->pdata[i];

      if (!g_str_equal (request->backend, ggpu_test_backend ())
          && !g_str_equal (request->algorithm, "copy"))
        g_error ("expected the back end %s: %s", ggpu_test_backend (), request->line);
    }
  return taken;
}

static void
log_warning (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  g_mutex_lock (&mutex);
  g_ptr_array_add (warnings, g_strdup (message));
  g_mutex_unlock (&mutex);
}

void
ggpu_test_warnings_begin (void)
{
  g_assert_null (warnings);
  warnings = g_ptr_array_new ();
  warning_handler = g_log_set_handler ("gegl-gpu", G_LOG_LEVEL_WARNING, log_warning, NULL);
  fatal_levels = g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL);
}

GStrv
ggpu_test_warnings_end (void)
{
  g_log_set_always_fatal (fatal_levels);
  g_log_remove_handler ("gegl-gpu", warning_handler);
  g_ptr_array_add (warnings, NULL);
  return (GStrv)g_ptr_array_free (g_steal_pointer (&warnings), FALSE);
}
