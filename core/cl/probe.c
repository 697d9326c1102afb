#include "cl/batch.h"
#include "cl/speed.h"
#include "util/error.h"

#include <math.h>

enum
{
  ITEMS = 64
};

#define FACTOR 5.25

/* As in kernels/probe.cl. */
typedef struct
{
  guint8 answers[ITEMS];
  float powers[ITEMS];
} Results;

/* A weight needs few digits, and a tiny one none. */
static gboolean
powers_are_accurate (const float *powers)
{
  for (int i = 0; i < ITEMS; i++)
    {
      double exact = exp2 (-FACTOR * i * i / ITEMS);

      if (!(fabs (powers[i] - exact) <= 1e-5 * exact + 1e-30))
        return FALSE;
    }
  return TRUE;
}

gboolean
ggpu_context_probe (GgpuContext *context, GError **error)
{
  GgpuBatch *batch = ggpu_batch_new (context, FALSE);
  GgpuMemory *memory = ggpu_batch_alloc (batch, sizeof (Results));
  GgpuArg args[] = { ggpu_arg_memory (memory), ggpu_arg_real (FACTOR, FALSE) };
  Results results = { 0 };

  ggpu_batch_launch (batch, &(GgpuLaunch){ ggpu_batch_program (batch, "probe.cl", ""), "probe",
                                           GGPU_ARGS (args), .items = { 8, 8 }, .group = { 8, 8 },
                                           .fixed_group = TRUE });
  ggpu_batch_read (batch, memory, &results, sizeof results);
  if (!ggpu_batch_finish (batch, NULL, error))
    return FALSE;
  for (int i = 0; i < ITEMS; i++)
    {
      int quarters = 21 * (ITEMS - 1 - i);
      int nearest_even = (quarters + 1 + quarters / 4 % 2) / 4;

      if (results.answers[i] != MIN (nearest_even, G_MAXUINT8))
        return ggpu_fail_with (error, GGPU_ERROR_DEVICE,
                               "it gave a wrong answer to a test calculation");
    }
  context->has_fast_exp2 = powers_are_accurate (results.powers);
  return ggpu_speed_measure (context, error);
}
