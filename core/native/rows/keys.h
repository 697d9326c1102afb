/* Rows of a rank step, as keys: unsigned integers as wide as the stored type, with the channels
 * interleaved, that rise with lightness. Positions are the picture's. */
#pragma once

#include "native/method.h"

#define ggpu_keys_read GGPU_ISA (ggpu_keys_read)
#define ggpu_keys_write GGPU_ISA (ggpu_keys_write)
#define ggpu_keys_read_extreme GGPU_ISA (ggpu_keys_read_extreme)
#define ggpu_keys_write_extreme GGPU_ISA (ggpu_keys_write_extreme)

/* Why a key is left out. A hidden NaN is only hidden. */
typedef enum
{
  GGPU_SKIP_NONE,
  GGPU_SKIP_HIDDEN, /* The colour of a transparent pixel, or an ignored position. */
  GGPU_SKIP_NAN,
} GgpuSkip;

/* Reads pixels (x, y) to (x + n - 1, y) of the task's input. They may lie anywhere: the step's
 * border supplies what is outside. A key that is left out has all bits set, which an integer's own
 * key may have too. Returns whether there is one; if so, and only then, `skips` is filled with a
 * GgpuSkip for each key. */
gboolean ggpu_keys_read (const GgpuTask *task, int x, int y, int n, void *keys, guint8 *skips);

/* Stores pixels inside the task's block, and copies what KEEP and ONLY leave alone. `empties` is
 * NULL or holds a GgpuSkip for each key, which says that its window had nothing left:
 * GGPU_SKIP_NAN gives NaN, and GGPU_SKIP_HIDDEN the centre's value. */
void ggpu_keys_write (const GgpuTask *task, int x, int y, int n, const void *keys,
                      const guint8 *empties);

/* Extremes are always minima of these keys, which fall with lightness for a maximum. What is left
 * out is greater than all else: a floating type's keys say why, but an integer's may be mistaken
 * for white. */
void ggpu_keys_read_extreme (const GgpuTask *task, int x, int y, int n, void *keys);

/* Returns whether an integer's window may have been empty; see GgpuBoxPass in box/box.h. */
gboolean ggpu_keys_write_extreme (const GgpuTask *task, int x, int y, int n, const void *keys);
