/* What kernels/step.h needs to know of a step: definitions when it compiles, and arguments. */
#include "cl/steps.h"
#include "pixel/placeholders.h"

#include <string.h>

/* Whether a table takes stored colours straight to the working light. */
static gboolean
step_looks_up (const GgpuStep *step)
{
  return step->light != step->from.curve && step->from.type <= GGPU_TYPE_U16
         && !step->from.premultiplied;
}

/* An integer that may be skipped needs a key beyond its own range. */
static int
step_key_size (const GgpuStep *step)
{
  gboolean wide = ggpu_type_is_integer (step->from.type) && ggpu_step_window_may_be_empty (step);

  return ggpu_type_size (step->from.type) * (wide ? 2 : 1);
}

/* The knots of a table curve, if any, and then the lookup table, if any. */
static GgpuMemory *
tables_upload (GgpuBatch *batch, const GgpuStep *step)
{
  const GgpuCurve *curve = step->from.curve;
  g_autoptr (GArray) tables = g_array_new (FALSE, FALSE, sizeof (float));

  if (curve->table && step->light != curve)
    g_array_append_vals (tables, curve->table, 3 * GGPU_CURVE_KNOTS);
  if (step_looks_up (step))
    {
      int levels = (int)ggpu_type_unit (step->from.type) + 1;

      g_array_append_vals (tables, ggpu_curve_lookup_table (curve, step->light, levels),
                           (curve->table ? 3 : 1) * levels);
    }
  return tables->len > 0 ? ggpu_batch_table (batch, tables->data, tables->len * sizeof (float))
                         : NULL;
}

/* Whether the shape holds, with each offset, all that lie between it and the centre. Clamping then
 * shows a window only pixels that it holds anyway. */
static gboolean
shape_shrinks_to_centre (const GgpuShape *shape)
{
  if (shape->n_chords != ggpu_halo_height (&shape->halo))
    return FALSE;
  for (int i = 0; i < shape->n_chords; i++)
    {
      const GgpuChord *chord = &shape->chords[i];
      const GgpuChord *inner = chord + (chord->dy < 0) - (chord->dy > 0);

      if (chord->dy != i - shape->halo.top || chord->dx > 0 || chord->dx + chord->length <= 0
          || chord->dx < inner->dx || chord->dx + chord->length > inner->dx + inner->length)
        return FALSE;
    }
  return TRUE;
}

GgpuPass
ggpu_pass_new (GgpuBatch *batch, const GgpuStep *step, const GgpuClImage *src,
               const GgpuClImage *dst)
{
  GgpuPass pass = { batch, step, src, dst, step->border, ggpu_step_needs_double (step) };
  gsize lanes = ggpu_placeholder_lanes (&step->from);

  if (ggpu_step_is_rank (step))
    pass.value_size = lanes * step_key_size (step);
  else
    {
      pass.value_size = lanes * (pass.as_double ? sizeof (double) : sizeof (float));
      pass.tables = tables_upload (batch, step);
    }
  if (step->border == GGPU_BORDER_IGNORE && shape_shrinks_to_centre (step->shape))
    pass.border = GGPU_BORDER_CLAMP;
  return pass;
}

GgpuArg
ggpu_pass_frame (const GgpuPass *pass)
{
  const GgpuStep *step = pass->step;

  return ggpu_arg_int4 (pass->dst->x - pass->src->x, pass->dst->y - pass->src->y, pass->border,
                        step->maximum);
}

GgpuArg
ggpu_pass_response (const GgpuPass *pass)
{
  const GgpuStep *step = pass->step;
  const GgpuCurve *curve = step->from.curve;
  double values[]
      = { step->gain, step->delta, step->alpha_floor, curve->table ? curve->toe : curve->gamma };

  return ggpu_arg_reals (values, G_N_ELEMENTS (values), pass->as_double);
}

GgpuArg
ggpu_pass_outside (const GgpuPass *pass)
{
  const GgpuPixel *pixel = &pass->step->from;
  GgpuArg arg = { .size = (gsize)ggpu_placeholder_lanes (pixel) * ggpu_type_size (pixel->type) };

  memcpy (arg.bytes, pass->step->border_pixel, ggpu_pixel_size (pixel));
  return arg;
}

double
ggpu_pass_cost (const GgpuPass *pass, int results, double operations)
{
  const double to_read_and_write = 100;
  const double slowness_of_doubles = 16;

  return results * pass->step->from.channels * (to_read_and_write + operations)
         * (pass->as_double ? slowness_of_doubles : 1);
}

static void
define (GString *text, const char *name, int value)
{
  g_string_append_printf (text, "#define %s %d\n", name, value);
}

static void
define_arithmetic (GString *text, const GgpuStep *step)
{
  gboolean converts = step->light != step->from.curve;

  define (text, "STORED_CURVE", converts ? step->from.curve->kind : GGPU_CURVE_LINEAR);
  define (text, "WORKING_CURVE", converts ? step->light->kind : GGPU_CURVE_LINEAR);
  define (text, "ABSOLUTE", step->absolute);
  define (text, "LOOKS_UP", step_looks_up (step));
  define (text, "CURVE_UNIT", GGPU_CURVE_UNIT);
  define (text, "CURVE_OCTAVE", GGPU_CURVE_OCTAVE);
  define (text, "CURVE_OCTAVES", GGPU_CURVE_OCTAVES);

  /* A plain step has no use for the distinction, and so shares its program. */
  define (text, "FROM_PREMULTIPLIED", step->from.premultiplied && !ggpu_step_is_plain (step));
  define (text, "TO_PREMULTIPLIED", step->to.premultiplied && !ggpu_step_is_plain (step));
}

GgpuProgram *
ggpu_pass_program (const GgpuPass *pass, const char *file, const char *more)
{
  const GgpuStep *step = pass->step;
  g_autoptr (GString) text = g_string_new (more);
  gboolean rank = ggpu_step_is_rank (step);

  ggpu_placeholders_append (text, "src", &step->from, FALSE);
  ggpu_placeholders_append (text, "dst", &step->to, TRUE);
  define (text, "RANK", rank);
  define (text, "USE_DOUBLE", pass->as_double);
  define (text, "HAS_ALPHA", step->from.has_alpha);
  define (text, "ALPHA_MODE", step->alpha);
  define (text, "IS_INK",
          step->from.is_ink && (rank || step->primitive == GGPU_PRIMITIVE_SUBTRACT));
  if (rank)
    define (text, "KEY_SIZE", step_key_size (step));
  else
    define_arithmetic (text, step);
  return ggpu_batch_program (pass->batch, file, text->str);
}
