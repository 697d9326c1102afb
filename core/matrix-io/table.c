#include "matrix-io/table.h"

#include "matrix-io/check.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum
{
  /* A header adds a row and a column. */
  MAX_CELLS = (GGPU_MATRIX_MAX_SIDE + 1) * (GGPU_MATRIX_MAX_SIDE + 1)
};

/* The part of the table that is the kernel. */
typedef struct
{
  const GgpuRow *rows;
  int height;
  int first;
  int end;
} Block;

void
ggpu_table_init (GgpuTable *table, GgpuScanner *scanner)
{
  *table = (GgpuTable){ .scanner = scanner,
                        .rows = g_array_new (FALSE, FALSE, sizeof (GgpuRow)),
                        .values = g_array_new (FALSE, TRUE, sizeof (double)) };
}

void
ggpu_table_clear (GgpuTable *table)
{
  g_clear_pointer (&table->rows, g_array_unref);
  g_clear_pointer (&table->values, g_array_unref);
}

static gboolean
fail_too_large (const GgpuTable *table)
{
  return ggpu_scanner_fail (table->scanner, table->scanner->at,
                            _ ("there are too many values; a side can be at most %d"),
                            GGPU_MATRIX_MAX_SIDE);
}

void
ggpu_table_add_empty (GgpuTable *table)
{
  if (table->row.cells++ == 0)
    table->row.place = table->scanner->at;
}

gboolean
ggpu_table_add_number (GgpuTable *table, double value)
{
  GgpuRow *row = &table->row;

  if (row->end == 0)
    {
      row->first = row->cells;
      row->offset = (int)table->values->len;
    }
  ggpu_table_add_empty (table);
  row->end = row->cells;

  int length = row->offset + row->end - row->first;

  if (length > MAX_CELLS)
    return fail_too_large (table);
  g_array_set_size (table->values, length);
  g_array_index (table->values, double, length - 1) = value;
  return TRUE;
}

gboolean
ggpu_table_end_row (GgpuTable *table)
{
  if (table->row.end > 0 || (table->row.cells > 0 && table->rows->len > 0))
    g_array_append_val (table->rows, table->row);
  table->row = (GgpuRow){ 0 };
  return table->rows->len <= MAX_CELLS || fail_too_large (table);
}

static double
cell_value (const GgpuTable *table, const GgpuRow *row, int column)
{
  if (column < row->first || column >= row->end)
    return 0;
  return g_array_index (table->values, double, row->offset + column - row->first);
}

static Block
bounding_block (const GgpuTable *table)
{
  Block block = { .rows = (const GgpuRow *)table->rows->data, .first = G_MAXINT };

  for (int y = 0; y < (int)table->rows->len; y++)
    if (block.rows[y].end > 0)
      {
        block.height = y + 1;
        block.first = MIN (block.first, block.rows[y].first);
        block.end = MAX (block.end, block.rows[y].end);
      }
  return block;
}

/* "empty, 0, 1, ..." over the whole width, as pandas writes it. */
static gboolean
starts_with_numbered_header (const GgpuTable *table, const Block *block)
{
  const GgpuRow *row = block->rows;

  if (block->height < 2 || row->first != block->first + 1 || row->end != block->end)
    return FALSE;
  for (int x = row->first; x < row->end; x++)
    if (cell_value (table, row, x) != x - row->first)
      return FALSE;
  return TRUE;
}

/* Under a header with an empty corner, the first column numbers the rows. */
static gboolean
drop_header (const GgpuTable *table, Block *block)
{
  if (starts_with_numbered_header (table, block))
    {
      block->rows++;
      block->height--;
    }
  else if (block->first > 0 || block->end < 2 || table->column_labels != block->end - 1)
    return TRUE;

  double start = cell_value (table, block->rows, block->first);

  for (int y = 0; y < block->height; y++)
    if (cell_value (table, &block->rows[y], block->first) != start + y)
      return ggpu_scanner_fail (
          table->scanner, block->rows[y].place,
          _ ("the table seems to have a header, but its first column does "
             "not number the rows; remove the header or fill its empty cell"));
  block->first++;
  return TRUE;
}

static const GgpuRow *
widest_row (const Block *block)
{
  const GgpuRow *row = block->rows;

  while (row < block->rows + block->height - 1 && row->end < block->end)
    row++;
  return row;
}

/* Empty cells at a row's end count only if it has as many separators as a full row. Otherwise a
 * trailing comma would stand in for a forgotten value. */
static const GgpuRow *
find_short_row (const Block *block)
{
  const GgpuRow *widest = widest_row (block);

  for (const GgpuRow *row = block->rows; row < block->rows + block->height; row++)
    if (row->end < block->end && row->cells < widest->cells)
      return row;
  return NULL;
}

static gboolean
fail_ragged (const GgpuTable *table, const Block *block, const GgpuRow *short_row)
{
  const GgpuRow *widest = widest_row (block);
  const GgpuRow *odd = short_row == block->rows ? widest : short_row;
  const GgpuRow *usual = short_row == block->rows ? short_row : widest;
  int values = MAX (odd->end - block->first, 0);

  return ggpu_scanner_fail (table->scanner, odd->place,
                            g_dngettext (GETTEXT_PACKAGE, "row %d has %d value, not %d",
                                         "row %d has %d values, not %d", values),
                            (int)(odd - block->rows) + 1, values, usual->end - block->first);
}

static GgpuMatrix *
matrix_from_block (const GgpuTable *table, const Block *block)
{
  int width = block->end - block->first;

  if (!ggpu_matrix_check_size (width, block->height, table->scanner->error))
    return NULL;

  GgpuMatrix *matrix = ggpu_matrix_new (width, block->height);

  for (int y = 0; y < block->height; y++)
    for (int x = 0; x < width; x++)
      matrix->values[y * width + x] = cell_value (table, &block->rows[y], block->first + x);
  return matrix;
}

/* With a size in front, line ends mean nothing, unless the rows contradict it. */
static GgpuMatrix *
matrix_from_size (const GgpuTable *table, const Block *block)
{
  int width = block->end - block->first;
  gboolean even = !find_short_row (block);
  gboolean transposed = even && width == table->height && block->height == table->width && width > 1
                        && block->height > 1;

  if (!ggpu_matrix_check_size (table->width, table->height, table->scanner->error))
    return NULL;
  if (even && width == table->width && block->height == table->height)
    return matrix_from_block (table, block);

  if ((transposed && table->size_is_typed) || (table->nested && block->height > 1))
    ggpu_scanner_fail (table->scanner, block->rows->place,
                       _ ("the size %dx%d (width first) does not match the rows"), table->width,
                       table->height);
  else if ((int)table->values->len != table->width * table->height)
    ggpu_scanner_fail (table->scanner, block->rows->place,
                       _ ("the size %dx%d needs %d values, not %u"), table->width, table->height,
                       table->width * table->height, table->values->len);
  else
    {
      GgpuMatrix *matrix = ggpu_matrix_new (table->width, table->height);

      memcpy (matrix->values, table->values->data, table->values->len * sizeof (double));
      return matrix;
    }
  return NULL;
}

static gboolean
check_not_flattened (const GgpuTable *table, const Block *block)
{
  int count = block->end - block->first;
  int side = (int)lround (sqrt (count));

  if (block->height > 1 || table->nested || side * side != count || side < 3 || side % 2 == 0)
    return TRUE;
  return ggpu_scanner_fail (table->scanner, block->rows->place,
                            _ ("one row or a square? Write %dx1: or %dx%d: in front"), count, side,
                            side);
}

GgpuMatrix *
ggpu_table_finish (GgpuTable *table)
{
  Block block = bounding_block (table);

  if (block.height == 0)
    {
      ggpu_matrix_check_size (0, 0, table->scanner->error);
      return NULL;
    }
  if (table->has_size)
    return matrix_from_size (table, &block);

  const GgpuRow *short_row = find_short_row (&block);

  if (short_row)
    {
      fail_ragged (table, &block, short_row);
      return NULL;
    }
  if (!check_not_flattened (table, &block) || !drop_header (table, &block))
    return NULL;
  return matrix_from_block (table, &block);
}
