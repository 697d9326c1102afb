/* The sizes that a kernel and the host code that launches it must agree on. Both include this file,
 * so it holds only macros. */

/* block-lines.cl: the results that an item makes, and the values that one total covers. */
#define GGPU_LINE_SEGMENT 16

/* block-lines.cl: a shorter window finds its values in the cache without strips. */
#define GGPU_LEAST_STRIPPED_WINDOW 150

/* fused.cl: the longest side of a window. Maps make a second pass dearer, and so raise it. */
#define GGPU_FUSED_SIDE(has_maps) ((has_maps) ? 33 : 17)

/* weighted-lines.cl: a long sum is taken in parts of this many weights, so that its rounding errors
 * stay small. Each part is padded as slide.h describes, to GGPU_PART_SIZE numbers. */
#define GGPU_PART_LENGTH 129
#define GGPU_PART_SIZE (GGPU_PART_LENGTH + 7)

/* tiles.cl: a matrix is applied in submatrices of at most this size, so that any matrix fits local
 * memory. Each column of one is padded as slide.h describes, to GGPU_DENSE_LINE_SIZE numbers. */
#define GGPU_SUBMATRIX_WIDTH 16
#define GGPU_SUBMATRIX_HEIGHT 17
#define GGPU_DENSE_LINE_SIZE (GGPU_SUBMATRIX_HEIGHT + 7)

/* denoise-levels.cl: the columns of blocks that a work-group walks down. */
#define GGPU_DENOISE_COLUMNS 32

/* bilateral.cl: the results that an item makes. */
#define GGPU_BILATERAL_ROWS 4

/* percentile-nine.cl: the columns that an item walks down. */
#define GGPU_NINE_RUN 2

/* percentile-network.cl: a work-group's width, an item's results, and the largest window. */
#define GGPU_NETWORK_WIDTH 32
#define GGPU_NETWORK_ROWS 4
#define GGPU_NETWORK_MOST_SIDE 7

/* percentile-planes.cl: a work-group's width, and the most pairs of rows in a window. */
#define GGPU_PLANES_WIDTH 16
#define GGPU_PLANES_MOST_PAIRS 8

/* percentile-sort.h: the bytes of a run that one work-group sorts in local memory. */
#define GGPU_SORT_RUN_BYTES 16384

/* The largest radius of a percentile's window, on both back ends. */
#define GGPU_PERCENTILE_MAX_RADIUS 100
