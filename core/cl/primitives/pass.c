#include "cl/primitives/pass.h"

#include "pixel/placeholders.h"

#include <string.h>

/* Whether a table takes stored colours straight to the working light. */
static gboolean
step_looks_up (const GgpuStep *step)
{
  return step->light != step->from.curve && step->from.type <= GGPU_TYPE_U16
         && !step->from.premultiplied && (step->to.is_floats || !ggpu_step_needs_double (step));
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

static gboolean
pass_has_maps (const GgpuPass *pass)
{
  return pass->maps.read || pass->maps.write;
}

/* With maps on plain floats alone, nothing is decoded, and any picture shares the program. */
static const GgpuStep *
pass_find_codec (const GgpuPass *pass)
{
  if (pass->maps.write && ggpu_step_reads_picture (pass->maps.write))
    return pass->maps.write;
  if (pass->maps.read && ggpu_step_reads_picture (pass->maps.read))
    return pass->maps.read;
  return pass_has_maps (pass) ? NULL : pass->step;
}

gboolean
ggpu_cl_widens (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_DENSE && step->in_doubles && step->from.is_floats
         && step->from.type == GGPU_TYPE_FLOAT;
}

GgpuPass
ggpu_pass_new (GgpuBatch *batch, const GgpuStep *step, const GgpuClImage *src,
               const GgpuClImage *dst, const GgpuMaps *maps)
{
  GgpuPass pass = { batch,
                    step,
                    src,
                    dst,
                    .border = step->border,
                    .as_double = ggpu_step_needs_double (step) && !ggpu_cl_widens (step) };
  gsize lanes = ggpu_placeholder_lanes (&step->from);

  if (maps)
    pass.maps = *maps;
  pass.codec = pass_find_codec (&pass);
  if (ggpu_step_is_rank (step) && !pass_has_maps (&pass))
    pass.value_size = lanes * step_key_size (step);
  else
    {
      pass.value_size = lanes * (pass.as_double ? sizeof (double) : sizeof (float));
      pass.tables = pass.codec ? tables_upload (batch, pass.codec) : NULL;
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
  const GgpuCurve *curve = (pass->codec ? pass->codec : step)->from.curve;
  double values[]
      = { step->gain, step->delta, step->alpha_floor, curve->table ? curve->toe : curve->gamma };

  return ggpu_arg_reals (values, G_N_ELEMENTS (values), pass->as_double);
}

static GgpuPixel
pass_src_pixel (const GgpuPass *pass)
{
  return ggpu_step_input_pixel (pass->maps.read ? pass->maps.read : pass->step, 0);
}

GgpuArg
ggpu_pass_outside (const GgpuPass *pass)
{
  const GgpuPixel pixel = pass_src_pixel (pass);
  GgpuArg arg = { .size = (gsize)ggpu_placeholder_lanes (&pixel) * ggpu_type_size (pixel.type) };

  memcpy (arg.bytes, pass->step->border_pixel, ggpu_pixel_size (&pixel));
  return arg;
}

GgpuArg
ggpu_pass_numbers (const GgpuPass *pass, const double *numbers)
{
  static const double none[GGPU_FORMULA_NUMBERS];

  if (!pass_has_maps (pass))
    return (GgpuArg){ .is_absent = TRUE };
  return ggpu_arg_reals (numbers ? numbers : none, GGPU_FORMULA_NUMBERS, pass->as_double);
}

GgpuArg
ggpu_pass_input_place (const GgpuPass *pass, int index)
{
  const GgpuClImage *input = pass->maps.inputs[index] ? pass->maps.inputs[index] : pass->dst;

  if (!pass_has_maps (pass))
    return (GgpuArg){ .is_absent = TRUE };
  return ggpu_arg_int4 (pass->dst->x - input->x, pass->dst->y - input->y, (int)input->pitch,
                        input->width);
}

GgpuArg
ggpu_pass_input_memory (const GgpuPass *pass, int index)
{
  if (!pass_has_maps (pass))
    return (GgpuArg){ .is_absent = TRUE };
  return ggpu_arg_memory (pass->maps.inputs[index] ? pass->maps.inputs[index]->memory : NULL);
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
  g_string_append (text, "#define CURVE_LEAST_FLOAT " G_STRINGIFY (GGPU_CURVE_LEAST_FLOAT) "\n");
  define (text, "CURVE_UNIT", GGPU_CURVE_UNIT);
  define (text, "CURVE_OCTAVE", GGPU_CURVE_OCTAVE);
  define (text, "CURVE_OCTAVES", GGPU_CURVE_OCTAVES);

  /* A plain step has no use for the distinction, and so shares its program. */
  define (text, "FROM_PREMULTIPLIED", step->from.premultiplied && !ggpu_step_is_plain (step));
  define (text, "TO_PREMULTIPLIED", step->to.premultiplied && !ggpu_step_is_plain (step));
}

/* See kernels/maps.h. */
static void
define_maps (GString *text, GString *files, const GgpuPass *pass)
{
  const GgpuStep *read = pass->maps.read;
  const GgpuStep *write = pass->maps.write;
  const GgpuPixel *picture = &(write ? write : read)->from;

  g_string_append (files, "formula.h ");
  define (text, "COLOURS", picture->channels - picture->has_alpha);
  define (text, "READS_PICTURE", !pass_src_pixel (pass).is_floats);
  define (text, "RESTORES_BITS", write && ggpu_step_restores_bits (write));
  if (read)
    {
      g_string_append_printf (text, "#define READ_FORMULA formula_%s\n", read->formula->name);
      g_string_append_printf (files, "%s ", read->formula->file);
    }
  if (!write)
    return;
  g_string_append_printf (text, "#define WRITE_FORMULA formula_%s\n", write->formula->name);
  g_string_append_printf (files, "%s ", write->formula->file);
  for (int i = 0; i < GGPU_MOST_INPUTS; i++)
    if (pass->maps.inputs[i])
      g_string_append_printf (text, "#define INPUT_%d (%d%s)\n", i, write->input_floats[i],
                              write->input_is_double[i] ? " + INPUT_DOUBLES" : "");
    else
      g_string_append_printf (text, "#define INPUT_%d INPUT_%s\n", i,
                              i < write->n_inputs ? "FILTERED" : "NONE");
}

static char *
pass_recipe (const GgpuPass *pass, const char *file, const char *more)
{
  const GgpuPixel src = pass_src_pixel (pass);
  const GgpuPixel *dst = &(pass->maps.write ? pass->maps.write : pass->step)->to;
  const GgpuStep codec = pass->codec ? *pass->codec : ggpu_step_on_floats (0, src.channels);
  g_autoptr (GString) text = g_string_new (more);
  g_autoptr (GString) files = g_string_new (NULL);
  gboolean rank = ggpu_step_is_rank (&codec);

  ggpu_placeholders_append (text, "src", &src, FALSE);
  ggpu_placeholders_append (text, "from", &codec.from, FALSE);
  ggpu_placeholders_append (text, "dst", dst, TRUE);
  define (text, "CHANNELS", pass->step->formula ? src.channels : pass->step->from.channels);
  define (text, "RANK", rank);
  define (text, "USE_DOUBLE", pass->as_double);
  define (text, "HAS_ALPHA", codec.from.has_alpha);
  define (text, "ALPHA_MODE", codec.alpha);
  define (text, "IS_INK", codec.from.is_ink && rank);
  define (text, "HAS_MAPS", pass_has_maps (pass));
  define (text, "WRITES_PICTURE", !pass_has_maps (pass) || !dst->is_floats);
  if (rank)
    define (text, "KEY_SIZE", step_key_size (&codec));
  else
    define_arithmetic (text, &codec);
  if (pass_has_maps (pass))
    define_maps (text, files, pass);
  return ggpu_recipe_new (text->str, g_string_append (files, file)->str);
}

GgpuProgram *
ggpu_pass_program (const GgpuPass *pass, const char *file, const char *more)
{
  return ggpu_batch_take_recipe (pass->batch, pass_recipe (pass, file, more));
}

/* A device that is the processor would pay for them out of the filters' own time. */
gboolean
ggpu_pass_wants_neighbours (const GgpuPass *pass, GgpuProgram *program)
{
  return program && pass->batch->device->kind == GGPU_DEVICE_GPU
         && ggpu_program_mark (program, pass->step->primitive);
}

void
ggpu_pass_queue_program (const GgpuPass *pass, const char *file, const char *more)
{
  ggpu_programs_queue (pass->batch->context->programs, pass_recipe (pass, file, more));
}
