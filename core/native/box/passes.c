/* What a box blur or a minimum reads and writes, in one pass or two: see GgpuBoxPass. */
#include "native/box/box.h"
#include "native/rows/keys.h"
#include "native/rows/row.h"

#include <string.h>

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

/* The second pass: the least of these in a window says what it held. */
typedef enum
{
  MASK_VISIBLE,
  MASK_TRANSPARENT,
  MASK_OUTSIDE = G_MAXUINT8,
} Mask;

static void
chunk_find_transparent (const GgpuCodec *codec, const guint8 *restrict stored, int n,
                        guint8 *restrict mask)
{
  if (codec->step->from.type == GGPU_TYPE_U8 && codec->channels == 4)
    for (int i = 0; i < n; i++)
      mask[i] = stored[4 * i + 3] ? MASK_VISIBLE : MASK_TRANSPARENT;
  else
    for (int i = 0; i < n; i++)
      mask[i] = ggpu_codec_is_transparent (codec, stored + i * codec->from_size) ? MASK_TRANSPARENT
                                                                                 : MASK_VISIBLE;
}

static void
mask_read (const GgpuTask *task, int x, int y, int n, void *mask)
{
  GgpuPresent present = ggpu_input_find_present (task->input, x, y, n);
  GgpuSpan span;

  memset (mask, MASK_VISIBLE, n);
  ggpu_present_fill_rest (&present, mask, 1, MASK_OUTSIDE);
  ggpu_span_init (&span, task->input, x + present.start, y, present.end - present.start);
  while (task->step->alpha == GGPU_ALPHA_WEIGHTED && ggpu_span_next (&span))
    chunk_find_transparent (task->input->codec, span.pixels, span.n,
                            (guint8 *)mask + present.start + span.done);
}

/* For `n` pixels whose windows were all empty in the same way. */
static void
run_copy_centre (const GgpuTask *task, int x, int y, int n, Mask mask)
{
  const GgpuTileMap *output = task->output;
  gsize pixel_size = output->pixel_size;
  gsize colour_size = pixel_size - ggpu_type_size (task->step->from.type);
  GgpuSpan centre;

  /* A window that holds its centre and nothing visible has the centre's alpha too. */
  gboolean is_whole = mask == MASK_OUTSIDE || task->step->shape->has_centre;

  for (ggpu_span_init (&centre, task->centre, x, y, n); ggpu_span_next (&centre);)
    if (is_whole)
      ggpu_tile_map_write (output, x + centre.done, y, centre.n, centre.pixels);
    else
      for (int i = 0, at = x + centre.done; i < centre.n; i++, at++)
        memcpy (ggpu_tile_map_pixel (output, ggpu_tile_map_view_at (output, at, y), at, y),
                centre.pixels + i * pixel_size, colour_size);
}

/* Gives the centre's value to the channels whose window was empty. */
static gboolean
mask_write (const GgpuTask *task, int x, int y, int n, void *mask)
{
  const guint8 *held = mask;

  for (int i = 0, end; i < n; i = end)
    {
      for (end = i + 1; end < n && held[end] == held[i];)
        end++;
      if (held[i] != MASK_VISIBLE)
        run_copy_centre (task, x + i, y, end - i, held[i]);
    }
  return FALSE;
}

/* Returns how many the step may need. */
static int
passes_get (const GgpuStep *step, GgpuBoxPass *passes)
{
  gsize pixel_size = ggpu_step_working_size (step);

  if (step->primitive == GGPU_PRIMITIVE_BOX)
    {
      GgpuCombineKind sum
          = ggpu_step_needs_double (step) ? GGPU_COMBINE_SUM_DOUBLE : GGPU_COMBINE_SUM_FLOAT;

      passes[0] = (GgpuBoxPass){ 0, ggpu_combiner_get (sum), pixel_size, box_read, box_write };
      return 1;
    }

  GgpuCombineKind min = GGPU_COMBINE_MIN_8 + g_bit_nth_lsf (ggpu_type_size (step->from.type), -1);

  passes[0] = (GgpuBoxPass){ 0, ggpu_combiner_get (min), pixel_size, ggpu_keys_read_extreme,
                             extreme_write };
  passes[1] = (GgpuBoxPass){ 1, ggpu_combiner_get (GGPU_COMBINE_MIN_8), 1, mask_read, mask_write };
  return ggpu_type_is_integer (step->from.type) && ggpu_step_window_may_be_empty (step) ? 2 : 1;
}

void
ggpu_box_passes_run (const GgpuTask *task, GgpuBoxPassFunc function)
{
  GgpuBoxPass passes[GGPU_MAX_BOX_PASSES];
  int n_passes = passes_get (task->step, passes);
  gboolean goes_on = TRUE;

  for (int i = 0; i < n_passes && goes_on; i++)
    goes_on = function (task, &passes[i]);
}
