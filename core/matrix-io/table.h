/* Collects a text's rows of cells, as in a spreadsheet, and decides what matrix they are. */
#pragma once

#include "matrix-io/scanner.h"
#include "plan/matrix.h"

typedef struct
{
  const char *place;
  int first;  /* The column of the first number. */
  int end;    /* The column after the last number; 0 in a row of empty cells. */
  int cells;  /* With the empty ones at both ends. */
  int offset; /* Where the first number is in `values`. */
} GgpuRow;

typedef struct
{
  GgpuScanner *scanner;
  GArray *rows;
  GArray *values;
  GgpuRow row; /* The one being read. */

  /* What the text says about itself. */
  gboolean has_size;
  gboolean size_is_typed; /* As WxH, which people mistake for rows by columns. */
  int width;
  int height;
  int column_labels; /* The words of a title line that starts with an empty cell. */
  gboolean nested;   /* Each row has its own brackets. */
} GgpuTable;

void ggpu_table_init (GgpuTable *table, GgpuScanner *scanner);
void ggpu_table_clear (GgpuTable *table);

/* These fail as soon as there is more than the largest kernel can hold. */
gboolean ggpu_table_add_number (GgpuTable *table, double value);
gboolean ggpu_table_end_row (GgpuTable *table);
void ggpu_table_add_empty (GgpuTable *table);

/* Drops headers and the empty cells round the table, and checks the shape. */
GgpuMatrix *ggpu_table_finish (GgpuTable *table);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GgpuTable, ggpu_table_clear)
