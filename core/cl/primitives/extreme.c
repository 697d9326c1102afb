/* The extreme primitive. */
#include "cl/primitives/windows.h"

static void
extreme_by_stencil (const GgpuPass *pass)
{
  const GgpuShape *shape = pass->step->shape;
  const GgpuHalo *halo = &shape->halo;
  g_autoptr (GgpuMatrix) mask = ggpu_matrix_new (ggpu_halo_width (halo), ggpu_halo_height (halo));

  for (const GgpuChord *chord = shape->chords; chord < shape->chords + shape->n_chords; chord++)
    for (int i = 0; i < chord->length; i++)
      ggpu_matrix_row (mask, halo->top + chord->dy)[halo->left + chord->dx + i] = 1;
  ggpu_stencil_matrix (pass, mask);
}

static int
chord_level (const GgpuChord *chord)
{
  return g_bit_nth_msf (chord->length, -1);
}

static GgpuMemory *
chords_upload (const GgpuPass *pass, gsize level_size)
{
  const GgpuShape *shape = pass->step->shape;
  g_autofree cl_uint4 *chords = g_new (cl_uint4, shape->n_chords);

  for (int i = 0; i < shape->n_chords; i++)
    {
      const GgpuChord *chord = &shape->chords[i];
      int level = chord_level (chord);
      cl_uint first = level * level_size + shape->halo.left + chord->dx;

      chords[i] = (cl_uint4){ { first, first + chord->length - (1 << level), chord->dy } };
    }
  return ggpu_batch_table (pass->batch, chords, shape->n_chords * sizeof (cl_uint4));
}

static void
extreme_by_chords (const GgpuPass *pass)
{
  GgpuBatch *batch = pass->batch;
  GgpuProgram *program = ggpu_window_program (pass, GGPU_METHOD_CHORDS);
  const GgpuShape *shape = pass->step->shape;
  int width = pass->dst->width + ggpu_halo_width (&shape->halo) - 1;
  int rows = pass->src->height - pass->src->first_row;
  int top_level = 0;

  for (int i = 0; i < shape->n_chords; i++)
    top_level = MAX (top_level, chord_level (&shape->chords[i]));

  GgpuClImage levels
      = ggpu_batch_image (batch, 0, 0, width, (top_level + 1) * (rows + 1), pass->value_size);
  gsize pitch = levels.pitch / levels.pixel_size;
  GgpuArg memory = ggpu_arg_memory (levels.memory);
  GgpuArg table = ggpu_arg_int4 (width, (int)pitch, shape->halo.left, pass->src->first_row);
  GgpuArg start_args[] = { GGPU_ARG_PASS (pass), memory, table };
  GgpuArg combine_args[] = { GGPU_ARG_PASS (pass), memory, table,
                             ggpu_arg_memory (chords_upload (pass, pitch * (rows + 1))),
                             ggpu_arg_int (shape->n_chords) };

  ggpu_batch_note (batch, "chords");
  ggpu_batch_launch (batch, &(GgpuLaunch){ program,
                                           "chords_start",
                                           GGPU_ARGS (start_args),
                                           { width, ggpu_divide_up (rows + 1, 4) },
                                           { 64, 2 },
                                           .cost = ggpu_pass_cost (pass, 4, 1) });
  for (int level = 0; level < top_level; level += 2)
    {
      GgpuArg args[] = { memory, table, ggpu_arg_int (rows), ggpu_arg_int (level),
                         ggpu_arg_int (MIN (top_level - level, 2)) };

      ggpu_batch_launch (batch, &(GgpuLaunch){ program,
                                               "chords_double",
                                               GGPU_ARGS (args),
                                               { width, rows + 1 },
                                               { 128, 2 },
                                               .cost = ggpu_pass_cost (pass, 1, 4) });
    }
  ggpu_batch_launch (batch,
                     &(GgpuLaunch){ program,
                                    "chords_combine",
                                    GGPU_ARGS (combine_args),
                                    { pass->dst->width, ggpu_divide_up (pass->dst->height, 8) },
                                    { 64, 2 },
                                    .cost = ggpu_pass_cost (pass, 8, 10.0 * shape->n_chords) });
  ggpu_batch_release (batch, levels.memory);
}

void
ggpu_cl_extreme (const GgpuPass *pass)
{
  const GgpuShape *shape = pass->step->shape;
  int side = ggpu_stencil_side (pass);

  if (ggpu_window_fits (pass, 5) && shape->area != side * side
      && pass->border != GGPU_BORDER_IGNORE)
    extreme_by_stencil (pass);
  else if (shape->is_rectangle)
    ggpu_window_rectangle (pass, FALSE);
  else
    extreme_by_chords (pass);
}
