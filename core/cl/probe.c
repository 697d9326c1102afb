#include "cl/batch.h"
#include "util/error.h"

enum
{
  ITEMS = 64
};

gboolean
ggpu_context_probe (GgpuContext *context, GError **error)
{
  GgpuBatch *batch = ggpu_batch_new (context, FALSE);
  GgpuMemory *memory = ggpu_batch_alloc (batch, ITEMS);
  GgpuArg args[] = { ggpu_arg_memory (memory), ggpu_arg_real (5.25, FALSE) };
  guint8 answers[ITEMS] = { 0 };

  ggpu_batch_launch (batch, &(GgpuLaunch){ ggpu_batch_program (batch, "probe.cl", ""), "probe",
                                           GGPU_ARGS (args), .items = { 8, 8 }, .group = { 8, 8 },
                                           .fixed_group = TRUE });
  ggpu_batch_read (batch, memory, answers, ITEMS);
  if (!ggpu_batch_finish (batch, NULL, error))
    return FALSE;
  for (int i = 0; i < ITEMS; i++)
    {
      int quarters = 21 * (ITEMS - 1 - i);
      int nearest_even = (quarters + 1 + quarters / 4 % 2) / 4;

      if (answers[i] != MIN (nearest_even, G_MAXUINT8))
        return ggpu_fail_with (error, GGPU_ERROR_DEVICE,
                               "it gave a wrong answer to a test calculation");
    }
  return TRUE;
}
