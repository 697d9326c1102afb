/* Selection networks for any percentile of any window, made at run time. A network is a fixed list
 * of gates, each of which compares two values, so it runs on vectors with no branch.
 *
 * One network serves a column of outputs. It sorts what all their windows share, halves the column,
 * merges in what each half shares besides, and so on down to single outputs. After each merge it
 * drops the values that can no longer be the answer. */
#pragma once

#include "plan/percentile-window.h"

typedef enum
{
  GGPU_GATE_LOAD,     /* `low` takes the key at column `a` and row `b` of the windows' bounds. */
  GGPU_GATE_EXCHANGE, /* `low` takes the lesser of `a` and `b`, and `high` the greater. */
  GGPU_GATE_MIN,      /* Only `low`. */
  GGPU_GATE_MAX,      /* Only `high`. */
  GGPU_GATE_STORE,    /* Output `b` takes `a`, if its window skips at least `low` values. */
} GgpuGateKind;

/* Values live in numbered slots. No gate writes a slot that it reads. */
typedef struct
{
  GgpuGateKind kind;
  int a;
  int b;
  int low;
  int high;
} GgpuGate;

typedef struct
{
  int n_slots;
  int n_gates;
  GgpuGate gates[];
} GgpuNetwork;

/* For `n_outputs` windows, one below another, that each skip at most `max_skipped` values. Skipped
 * values must be no less than any other. Free it with g_free(). */
GgpuNetwork *ggpu_network_new (const GgpuPercentileWindow *window, int n_outputs, int max_skipped);
