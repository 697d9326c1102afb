/* The bilateral primitive: kernels/bilateral.cl says how it works. */
#include "cl/primitives/pass.h"
#include "sizes.h"

enum
{
  MOST_LOCAL_MEMORY = 48 << 10, /* More would leave too few groups on a compute unit. */
  DRIVER_LOCAL_MEMORY = 256,    /* A driver may take a little for itself. */
  LEAST_PART_SIDE = 8,          /* Smaller parts would spend their time on filling the tile. */
  TAP_OPERATIONS = 5,           /* For each channel. */
};

/* The largest part of the window whose tile fits, for a group with this side of results. */
static int
part_most_side (const GgpuPass *pass, int side)
{
  gsize room = MIN (pass->batch->device->local_memory, MOST_LOCAL_MEMORY) - DRIVER_LOCAL_MEMORY;
  int tile_side = 1;

  while (pass->value_size * (tile_side + 1) * (tile_side + 1) <= room)
    tile_side++;
  return tile_side - side + 1;
}

/* The side of a group's results. */
static int
group_choose_side (const GgpuPass *pass, GgpuProgram *program)
{
  const GgpuDevice *device = pass->batch->device;
  const gsize most = ggpu_batch_most_group (pass->batch, program, "bilateral");
  gsize side = 32;

  while (side > 8
         && (side * side / GGPU_BILATERAL_ROWS > most || side > device->most_items[0]
             || side / GGPU_BILATERAL_ROWS > device->most_items[1]
             || part_most_side (pass, (int)side) < LEAST_PART_SIDE))
    side /= 2;
  return (int)side;
}

void
ggpu_cl_bilateral (const GgpuPass *pass)
{
  const GgpuStep *step = pass->step;
  const int spacing = step->spacing;
  const int radius = step->halo.left / spacing;
  const int window = 2 * radius + 1;
  g_autofree cl_int *heights = g_new (cl_int, radius + 1);
  g_autofree char *definitions
      = g_strdup_printf ("#define HAS_FAST_EXP2 %d\n", pass->batch->context->has_fast_exp2);
  GgpuProgram *program = ggpu_pass_program (pass, "bilateral.cl", definitions);
  const int side = group_choose_side (pass, program);
  const int group_height = side / GGPU_BILATERAL_ROWS;
  const int n_parts = ggpu_divide_up (window, MAX (part_most_side (pass, side), 1));
  const int part = ggpu_divide_up (window, n_parts);

  for (int dx = 0; dx <= radius; dx++)
    heights[dx] = ggpu_step_lattice_reach (step, dx);

  GgpuArg args[]
      = { GGPU_ARG_PASS (pass),
          ggpu_arg_local (pass->value_size * (side + part - 1) * (side + part - 1)),
          ggpu_arg_memory (ggpu_batch_table (pass->batch, heights, (radius + 1) * sizeof *heights)),
          ggpu_arg_int4 (radius, part, spacing, 0),
          ggpu_arg_real (step->falloff * spacing * spacing, FALSE) };

  ggpu_batch_note (pass->batch, "bilateral");
  ggpu_batch_launch (
      pass->batch,
      &(GgpuLaunch){
          program,
          "bilateral",
          GGPU_ARGS (args),
          { ggpu_divide_up (pass->dst->width, side * spacing) * spacing * side,
            ggpu_divide_up (pass->dst->height, side * spacing) * spacing * group_height },
          { side, group_height },
          .fixed_group = TRUE,
          .cost = ggpu_pass_cost (pass, GGPU_BILATERAL_ROWS, TAP_OPERATIONS * window * window) });
}
