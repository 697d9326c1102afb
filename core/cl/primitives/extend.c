/* The extend primitive. */
#include "cl/primitives/pass.h"
#include "pixel/placeholders.h"

#include <string.h>

static GgpuArg
pixel_arg (const GgpuPixel *pixel, const guint8 *stored)
{
  GgpuArg arg = { .size = (gsize)ggpu_placeholder_lanes (pixel) * ggpu_type_size (pixel->type) };

  memcpy (arg.bytes, stored, ggpu_pixel_size (pixel));
  return arg;
}

void
ggpu_cl_extend (const GgpuPass *pass)
{
  const GgpuStep *step = pass->step;
  g_autoptr (GString) definitions = g_string_new (NULL);
  guint8 opaque[GGPU_MAX_PIXEL_SIZE];

  ggpu_placeholders_append (definitions, "src", &step->from, FALSE);
  ggpu_placeholders_append (definitions, "dst", &step->to, TRUE);
  ggpu_pixel_store_value (&step->to, 0, opaque);

  GgpuArg args[] = { GGPU_ARG_IMAGE (pass->src), GGPU_ARG_IMAGE (pass->dst),
                     ggpu_arg_int2 (pass->dst->x - pass->src->x, pass->dst->y - pass->src->y),
                     pixel_arg (&step->to, step->border_pixel), pixel_arg (&step->to, opaque) };

  ggpu_batch_note (pass->batch, "extend");
  ggpu_batch_launch (pass->batch,
                     &(GgpuLaunch){ ggpu_batch_program (pass->batch, "extend.cl", definitions->str),
                                    "extend",
                                    GGPU_ARGS (args),
                                    { pass->dst->width, pass->dst->height },
                                    { 64, 4 },
                                    .cost = 50 });
}
