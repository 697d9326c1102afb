/* The distance primitive. */
#include "cl/primitives/pass.h"

void
ggpu_cl_distance (const GgpuPass *pass)
{
  const GgpuClImage *dst = pass->dst;
  const GgpuHalo *halo = &pass->step->halo;
  const gboolean is_vertical = halo->top > 0;
  const int reach = halo->left + halo->top;
  GgpuArg args[] = { GGPU_ARG_IMAGE (pass->src), GGPU_ARG_IMAGE (dst),
                     ggpu_arg_int2 (dst->x - pass->src->x, dst->y - pass->src->y),
                     ggpu_arg_int2 (!is_vertical, is_vertical), ggpu_arg_int (reach) };

  ggpu_batch_note (pass->batch, "distance");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ ggpu_batch_program (pass->batch, "distance.cl", ""),
                                    "distance_along",
                                    GGPU_ARGS (args),
                                    { ggpu_divide_up (dst->width, is_vertical ? 1 : 8),
                                      ggpu_divide_up (dst->height, is_vertical ? 8 : 1) },
                                    { 32, 4 },
                                    .cost = ggpu_pass_cost (pass, 8, 6.0 * reach) });
}
