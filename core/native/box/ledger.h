/* The totals that the blocks of totals.c share: for each slice of the input's rows the fold of them
 * all, and of its tail. The windows of the strip's block b end in slice b + `reach`. Their core is
 * the tail of slice b, and the slices between the two.
 *
 * Whichever thread claims a slice fills its rows and publishes it, and meanwhile neither waits nor
 * fails. */
#pragma once

#include "native/box/layer.h"

enum
{
  GGPU_SLICE_ROWS = 32
};

/* One layer's part of a strip's shared memory. */
typedef struct
{
  const GgpuFold *fold;
  gsize size; /* Of a row. */
  int reach;
  int tail_rows; /* Of a slice. */
  int n_blocks;
  int *states;
  guint8 *rows;
} GgpuLedger;

extern const GgpuSharing ggpu_ledger_sharing;

GgpuLedger ggpu_ledger_open (const GgpuTask *task, const GgpuLayer *layer, int n_columns);

guint8 *ggpu_ledger_total (const GgpuLedger *ledger, int slice);

/* NULL if no block needs it. */
guint8 *ggpu_ledger_tail (const GgpuLedger *ledger, int slice);

/* Returns TRUE for only one caller. */
gboolean ggpu_ledger_claim (const GgpuLedger *ledger, int slice);
void ggpu_ledger_publish (const GgpuLedger *ledger, int slice);

/* Waits for the slices of a block's core, which have all been claimed, and folds them. */
void ggpu_ledger_fold_core (const GgpuLedger *ledger, int block, guint8 *core);
