/* How percentile-ranks.cl cuts `dst` into tiles. The host includes this file too.
 *
 * Each channel of a tile, with its halo, is sorted into a list. That holds the first `length` keys
 * of rows that are `pitch` long. */
typedef struct
{
  int width; /* Of a tile's results. */
  int height;
  int radius_x;
  int radius_y;
  int left; /* How far the window reaches from the pixel that it makes. */
  int top;
  int n_runs; /* In the window's columns. */
  int pitch;
  int length;  /* In whole runs of the sort. */
  int across;  /* Tiles in a row of `dst`. */
  int first;   /* The tile of the first list. */
  int scatter; /* ggpu_scatter_step() for length / 32. */
} Tiling;
