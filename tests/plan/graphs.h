/* Unit tests of core/plan, on plans that are never run. */
#pragma once

#include "plan/region.h"

/* A plan on plain floats with both sources, and no steps yet. */
GgpuPlan *plan_start (void);

/* Each adds a step, and returns the number of its result. */
int add_window (GgpuPlan *plan, int input, GgpuHalo halo, GgpuBorder border);
int add_box (GgpuPlan *plan, int input, int radius);
int add_map (GgpuPlan *plan, int first, int second, GgpuBorder border);
int add_reduction (GgpuPlan *plan, int input, gboolean is_sampled);

/* Windows and maps, in which every step leads to the last. */
GgpuPlan *plan_new_random (GRand *rand, GgpuBorder border, int most_reach);

void add_region_tests (void);
void add_schedule_tests (void);
