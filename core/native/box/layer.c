#include "native/box/layer.h"

#include "native/box/presence.h"
#include "native/rows/input.h"
#include "native/rows/keys.h"
#include "native/rows/row.h"

GGPU_INLINE void
row_scale (const GgpuTask *task, guint8 *row, int n, double by, gboolean divides)
{
  const GgpuCodec *codec = task->input->codec;
  gsize size = (gsize)n * codec->working_size;
  float narrow = (float)by;

  if (codec->is_double)
    for (double *v = (double *)row; v < (double *)(row + size); v++)
      *v = divides ? *v / by : *v * by;
  else
    for (float *v = (float *)row; v < (float *)(row + size); v++)
      *v = divides ? *v / narrow : *v * narrow;
}

static void
box_read (const GgpuTask *task, int x, int y, int n, void *row)
{
  ggpu_row_read (task->input, x, y, n, row);
}

static gboolean
box_write (const GgpuTask *task, int x, int y, int n, void *row)
{
  const GgpuHalo *halo = &task->step->halo;
  double divisor = ggpu_halo_width (halo) * ggpu_halo_height (halo) * task->input->codec->shrinking;

  /* Only a true division leaves an opaque floating pixel exactly opaque. */
  if (ggpu_type_is_integer (task->step->to.type))
    row_scale (task, row, n, 1 / divisor, FALSE);
  else
    row_scale (task, row, n, divisor, TRUE);
  ggpu_row_write (task, x, y, n, row);
  return FALSE;
}

static gboolean
extreme_write (const GgpuTask *task, int x, int y, int n, void *row)
{
  return ggpu_keys_write_extreme (task, x, y, n, row);
}

static gboolean
presence_write (const GgpuTask *task, int x, int y, int n, void *row)
{
  ggpu_presence_settle (task, x, y, n, row);
  return FALSE;
}

int
ggpu_layers_get (const GgpuStep *step, GgpuLayer *layers)
{
  gsize pixel_size = ggpu_step_working_size (step);

  if (step->primitive == GGPU_PRIMITIVE_BOX)
    {
      GgpuFoldKind sum = ggpu_step_needs_double (step) ? GGPU_FOLD_SUM_DOUBLE : GGPU_FOLD_SUM_FLOAT;

      layers[0] = (GgpuLayer){ 0, ggpu_fold_get (sum), pixel_size, box_read, box_write };
      return 1;
    }

  GgpuFoldKind min = GGPU_FOLD_MIN_8 + g_bit_nth_lsf (ggpu_type_size (step->from.type), -1);

  layers[0]
      = (GgpuLayer){ 0, ggpu_fold_get (min), pixel_size, ggpu_keys_read_extreme, extreme_write };
  layers[1]
      = (GgpuLayer){ 1, ggpu_fold_get (GGPU_FOLD_MIN_8), 1, ggpu_presence_read, presence_write };
  return ggpu_type_is_integer (step->from.type) && ggpu_step_window_may_be_empty (step) ? 2 : 1;
}

void
ggpu_layers_run (const GgpuTask *task, GgpuLayerFunc function)
{
  GgpuLayer layers[GGPU_MAX_LAYERS];
  int n_layers = ggpu_layers_get (task->step, layers);
  gboolean goes_on = TRUE;

  for (int i = 0; i < n_layers && goes_on; i++)
    goes_on = function (task, &layers[i]);
}
