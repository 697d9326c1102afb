/* The steps that have no window: conversion and subtraction. */
#include "native/rows/input.h"
#include "native/rows/row.h"

static gboolean
point_accepts (const GgpuStep *step)
{
  return step->primitive == GGPU_PRIMITIVE_CONVERT || step->primitive == GGPU_PRIMITIVE_SUBTRACT;
}

static void
rows_subtract (const GgpuCodec *codec, void *restrict row, const void *restrict other, int n)
{
  const GgpuPixel *pixel = &codec->step->from;
  int count = n * codec->channels;

  if (codec->is_double)
    for (int i = 0; i < count; i++)
      ((double *)row)[i] -= ((const double *)other)[i];
  else
    for (int i = 0; i < count; i++)
      ((float *)row)[i] -= ((const float *)other)[i];
  for (int c = 0; pixel->is_ink && c < codec->channels - pixel->has_alpha; c++)
    for (int i = c; i < count; i += codec->channels)
      if (codec->is_double)
        ((double *)row)[i] += codec->unit;
      else
        ((float *)row)[i] += (float)codec->unit;
}

static void
point_run (const GgpuTask *task)
{
  const GgpuCodec *codec = task->input->codec;
  const GeglRectangle *block = &task->block;
  gboolean subtracts = task->step->primitive == GGPU_PRIMITIVE_SUBTRACT;
  void *row = ggpu_scratch_take (task->scratch, (gsize)block->width * codec->working_size);
  void *other = ggpu_scratch_take (task->scratch, (gsize)block->width * codec->working_size);

  if (ggpu_scratch_failed (task->scratch))
    return;
  for (int y = block->y; y < block->y + block->height; y++)
    {
      ggpu_row_read (subtracts ? task->minuend : task->input, block->x, y, block->width, row);
      if (subtracts)
        {
          ggpu_row_read (task->subtrahend, block->x, y, block->width, other);
          rows_subtract (codec, row, other, block->width);
        }
      ggpu_row_write (task, block->x, y, block->width, row);
    }
}

const GgpuMethod GGPU_ISA (ggpu_method_point) = {
  .name = "point",
  .accepts = point_accepts,
  .run = point_run,
};
