#include "job.h"

#include <stdlib.h>
#include <string.h>

BenchJob *
bench_job_parse (const char *line)
{
  BenchJob *job = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_auto (GStrv) fields = g_strsplit_set (line, "\t\n", -1);

  for (char **field = fields; *field; field++)
    {
      const char *equals = strchr (*field, '=');

      if (equals)
        g_hash_table_insert (job, g_strndup (*field, equals - *field), g_strdup (equals + 1));
    }
  return job;
}

const char *
bench_job_text (BenchJob *job, const char *name)
{
  const char *value = g_hash_table_lookup (job, name);

  return value ? value : "";
}

double
bench_job_number (BenchJob *job, const char *name)
{
  return g_ascii_strtod (bench_job_text (job, name), NULL);
}

void
bench_reply_text (GString *reply, const char *name, const char *value)
{
  g_autofree char *plain = g_strdelimit (g_strdup (value), "\t\n", ' ');

  g_string_append_printf (reply, "%s=%s\t", name, plain);
}

void
bench_reply_number (GString *reply, const char *name, double value)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  bench_reply_text (reply, name, g_ascii_formatd (text, sizeof text, "%.6g", value));
}

static int
compare_doubles (const void *a, const void *b)
{
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double
bench_median (double *values, gsize count)
{
  qsort (values, count, sizeof *values, compare_doubles);
  return values[count / 2];
}

double
bench_ms_since (gint64 start)
{
  return (double)(g_get_monotonic_time () - start) / 1000;
}

double
bench_memory_read (const char *field)
{
  g_autofree char *status = NULL;
  const char *line = g_file_get_contents ("/proc/self/status", &status, NULL, NULL)
                         ? strstr (status, field)
                         : NULL;

  return line ? g_ascii_strtod (line + strlen (field), NULL) / 1024 : 0;
}
