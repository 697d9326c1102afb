#include "cl/speed.h"

#include "cl/batch.h"
#include "cl/cache.h"

#include <math.h>
#include <string.h>

#define SPEED_UNIT 1e6
#define LEAST_RUN_SECONDS 0.004 /* A shorter run shows mostly the driver's delay. */

enum
{
  OPERATIONS_PER_ROUND = 64, /* As in kernels/probe.cl. */
  MOST_ROUNDS = 1 << 16,
  ITEMS_PER_UNIT = 4096,
  MOST_UNITS = 512,
  N_RUNS = 3,
};

typedef struct
{
  gint64 date;
  gint64 speed;
} Record;

double
ggpu_speed_get (const GgpuDevice *device)
{
  return g_atomic_int_get (&device->speed) * SPEED_UNIT;
}

static char *
key_new (const GgpuDevice *device)
{
  return ggpu_cache_key (device, "speed", GGPU_VERSION);
}

void
ggpu_speed_recall (GgpuDevice *device)
{
  g_autofree char *key = key_new (device);
  g_autoptr (GBytes) bytes = ggpu_cache_load (key);
  Record record;

  if (!bytes || g_bytes_get_size (bytes) != sizeof record)
    return;
  memcpy (&record, g_bytes_get_data (bytes, NULL), sizeof record);
  if (ABS (g_get_real_time () - record.date) <= 7 * G_TIME_SPAN_DAY)
    device->speed = (int)record.speed;
}

/* The best of several runs, since other programs use the device too and its clock takes time to
 * rise. */
static double
batch_measure (GgpuBatch *batch)
{
  const int height = (int)CLAMP (batch->device->compute_units, 1, MOST_UNITS);
  GgpuProgram *program = ggpu_batch_program (batch, "probe.cl", "");
  GgpuMemory *memory = ggpu_batch_alloc (batch, sizeof (float));
  double best = 0;

  for (int rounds = 1, n_runs = 0; n_runs < N_RUNS && !batch->error;)
    {
      GgpuArg args[]
          = { ggpu_arg_memory (memory), ggpu_arg_real (0.5, FALSE), ggpu_arg_int (rounds) };
      const gint64 start = g_get_monotonic_time ();

      ggpu_batch_launch (batch,
                         &(GgpuLaunch){ program, "calculate", GGPU_ARGS (args),
                                        .items = { ITEMS_PER_UNIT, height }, .group = { 256, 1 } });
      ggpu_batch_wait (batch);

      const double seconds = (double)(g_get_monotonic_time () - start + 1) / G_TIME_SPAN_SECOND;

      best = fmax (best, (double)ITEMS_PER_UNIT * height * rounds * OPERATIONS_PER_ROUND / seconds);
      if (seconds < LEAST_RUN_SECONDS && rounds < MOST_ROUNDS)
        rounds *= 4;
      else
        n_runs++;
    }
  return best;
}

gboolean
ggpu_speed_measure (GgpuContext *context, GError **error)
{
  GgpuDevice *device = ggpu_device_list ()->devices->pdata[context->device->index];

  if (device->kind != GGPU_DEVICE_GPU || ggpu_speed_get (device) > 0)
    return TRUE;

  GgpuBatch *batch = ggpu_batch_new (context, FALSE);
  const double speed = batch_measure (batch) / SPEED_UNIT;
  const Record record = { g_get_real_time (), (gint64)CLAMP (speed, 1, G_MAXINT) };
  g_autofree char *key = key_new (device);

  if (!ggpu_batch_finish (batch, NULL, error))
    return FALSE;
  g_atomic_int_set (&device->speed, (int)record.speed);
  ggpu_cache_store (key, (const guint8 *)&record, sizeof record);
  return TRUE;
}

void
ggpu_speed_compare (const char *wanted)
{
  g_autoptr (GPtrArray) devices = ggpu_device_rank (wanted);

  /* GPUs come first. */
  if (devices->len < 2 || ((const GgpuDevice *)devices->pdata[1])->kind != GGPU_DEVICE_GPU)
    return;
  for (guint i = 0; i < devices->len; i++)
    {
      const GgpuDevice *device = devices->pdata[i];
      g_autoptr (GError) error = NULL;
      G_GNUC_UNUSED g_autoptr (GgpuContext) context
          = device->kind == GGPU_DEVICE_GPU && ggpu_speed_get (device) == 0
                ? ggpu_context_new (device, &error)
                : NULL;
    }
}

/* Kernels wait for memory, and reach perhaps an eighth of the measured speed. The guess from the
 * device's size stands if it has shown twice that, so a run at a low clock costs a fast card no
 * slices. */
double
ggpu_speed_of_kernels (const GgpuDevice *device)
{
  const double operations_per_unit_and_cycle = 8;
  const double hertz = (device->clock_mhz > 0 ? device->clock_mhz : 300) * 1e6;
  const double guess = MAX (device->compute_units, 1) * hertz * operations_per_unit_and_cycle;
  const double measured = ggpu_speed_get (device);

  return measured > 0 ? CLAMP (guess, measured / 8, measured / 2) : guess;
}
