/* What the driver asks for, and the answer. Each is one line of NAME=VALUE fields between tabs. */
#pragma once

#include <glib.h>

typedef GHashTable BenchJob;

BenchJob *bench_job_parse (const char *line);

/* A missing field is "" or 0. */
const char *bench_job_text (BenchJob *job, const char *name);
double bench_job_number (BenchJob *job, const char *name);

void bench_reply_text (GString *reply, const char *name, const char *value);
void bench_reply_number (GString *reply, const char *name, double value);

/* Sorts the values. */
double bench_median (double *values, gsize count);

double bench_ms_since (gint64 start);

/* A field of the process's status, such as "VmRSS:", in MiB. 0 where there is no /proc. */
double bench_memory_read (const char *field);
