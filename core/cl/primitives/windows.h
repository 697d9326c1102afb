/* The launches that sums and minima share. Each kernel's header in kernels/ says how it works. */
#pragma once

#include "cl/primitives/pass.h"
#include "sizes.h"

/* Each has a program of its own. A stencil's number is its side. */
typedef enum
{
  GGPU_METHOD_TERM_3,
  GGPU_METHOD_TERM_5,
  GGPU_METHOD_HYPOTENUSE_3,
  GGPU_METHOD_DIFFERENCE_3,
  GGPU_METHOD_CROSS_3,
  GGPU_METHOD_MATRIX_3,
  GGPU_METHOD_MATRIX_5,
  GGPU_METHOD_FUSED,
  GGPU_METHOD_WEIGHTED_LINES,
  GGPU_METHOD_MULTIPOLE,
  GGPU_METHOD_BLOCK_LINES,
  GGPU_METHOD_TOTALS,
  GGPU_METHOD_CHORDS,
  GGPU_METHOD_TILES,
  GGPU_METHOD_TAPS,
} GgpuWindowMethod;

/* A method's program, with tile sizes that suit the device. */
GgpuProgram *ggpu_window_program (const GgpuPass *pass, GgpuWindowMethod method);

/* Whether the window fits a centred square of this side. */
gboolean ggpu_window_fits (const GgpuPass *pass, int side);

/* The side of the stencil for a window that fits a centred 5x5. */
int ggpu_stencil_side (const GgpuPass *pass);

/* Runs a matrix as large as the halo, which fits a centred 5x5. */
void ggpu_stencil_matrix (const GgpuPass *pass, const GgpuMatrix *weights);

/* Runs the terms of a separable step as a stencil, if there is one for them. Those of a minimum
 * must fill it. */
gboolean ggpu_stencil_try_terms (const GgpuPass *pass, const GgpuMatrix *rows,
                                 const GgpuMatrix *columns);

/* Runs terms as in a separable step: in one pass if they are small, and otherwise in two. */
void ggpu_window_terms (const GgpuPass *pass, const GgpuMatrix *rows, const GgpuMatrix *columns);

/* Runs the whole halo with equal weights: 1, or with `averages` the share of one pixel. */
void ggpu_window_rectangle (const GgpuPass *pass, gboolean averages);

/* Copies `length` weights, `stride` apart, into `line` as kernels/slide.h lays them out. */
void ggpu_slide_line_fill (double *line, const double *weights, int length, gsize stride);

/* The sides of the results that a group makes through local memory; 0 if none would fit. */
typedef struct
{
  int width;
  int height;
} GgpuTile;

GgpuTile ggpu_fused_tile (const GgpuPass *pass);
GgpuTile ggpu_dense_tile (const GgpuPass *pass);

/* How many lines of weights the kernel `tiles` takes as an argument; 0 but on NVIDIA's devices. */
int ggpu_dense_lines_by_value (const GgpuPass *pass);

/* Whether the method, which is GGPU_METHOD_FUSED or GGPU_METHOD_TILES, has a tile, and its compiled
 * kernel can run groups for that. */
gboolean ggpu_tile_is_usable (const GgpuPass *pass, GgpuWindowMethod method);
