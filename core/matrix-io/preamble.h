/* What may stand before the rows of a kernel: titles, a name, a size, and a call such as
 * np.array(. */
#pragma once

#include "matrix-io/table.h"

/* Moves the table's scanner past titles, a name and a size, and notes in the table what they say.
 * `semicolons` tells whether one of those lines ends in a semicolon. */
gboolean ggpu_preamble_read (GgpuTable *table, gboolean *semicolons);

/* The position after the "(" of a call that leaves its argument's values as they are, such as
 * np.array(, or NULL. */
const char *ggpu_scan_constructor (const char *at);
