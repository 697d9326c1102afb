/* Conversion: a step's read and write, with nothing between. */
#include "native/rows/input.h"
#include "native/rows/row.h"

static gboolean
convert_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_CONVERT;
}

static void
convert_run (const GgpuTask *task)
{
  const GeglRectangle *block = &task->block;
  void *row
      = ggpu_scratch_take (task->scratch, (gsize)block->width * task->input->codec->working_size);

  for (int y = block->y; row && y < block->y + block->height; y++)
    {
      ggpu_row_read (task->input, block->x, y, block->width, row);
      ggpu_row_write (task, block->x, y, block->width, row);
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_convert) = {
  .name = "point",
  .accepts = convert_accepts,
  .run = convert_run,
};
