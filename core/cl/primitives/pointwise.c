/* The primitives that have no window: conversion and maps. */
#include "cl/primitives/pass.h"

enum
{
  MAP_ROWS = 4 /* For each item. */
};

void
ggpu_cl_convert (const GgpuPass *pass)
{
  GgpuArg args[] = { GGPU_ARG_PASS (pass) };

  ggpu_batch_note (pass->batch, "convert");
  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ ggpu_pass_program (pass, "pointwise.cl", NULL),
                                                 "convert",
                                                 GGPU_ARGS (args),
                                                 { pass->dst->width, pass->dst->height },
                                                 { 64, 4 },
                                                 .cost = 100 });
}

void
ggpu_cl_map (const GgpuPass *pass)
{
  g_autofree char *rows = g_strdup_printf ("#define MAP_ROWS %d\n", MAP_ROWS);
  GgpuArg args[] = { GGPU_ARG_PASS (pass) };

  ggpu_batch_note (pass->batch, pass->step->formula->name);
  ggpu_batch_launch (pass->batch, &(GgpuLaunch){ ggpu_pass_program (pass, "pointwise.cl", rows),
                                                 "map",
                                                 GGPU_ARGS (args),
                                                 { pass->dst->width,
                                                   ggpu_divide_up (pass->dst->height, MAP_ROWS) },
                                                 { 128, 2 },
                                                 .cost = ggpu_pass_cost (pass, MAP_ROWS, 100) });
}
