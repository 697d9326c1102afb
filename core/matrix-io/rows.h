/* Reads the rows of a table, from the table's scanner. */
#pragma once

#include "matrix-io/table.h"

/* Rows without brackets, to the end of the text. For `semicolons_above`, see GgpuTableText. */
gboolean ggpu_rows_read_plain (GgpuTable *table, gboolean semicolons_above);

/* From an opening bracket to the end of the rows: [1 2; 3 4], [[1 2] [3 4]] or [1 2] [3 4]. */
gboolean ggpu_rows_read_bracketed (GgpuTable *table);
