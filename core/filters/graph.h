/* Builds the plan of a restoring filter: maps, and windows on the plain floats between them.
 *
 * Such a filter leaves alpha as it is. Its formulas see straight colour in the working light, and
 * give each pixel a weight (kernels/formulas/common.h), so that what is transparent or not finite
 * reaches no other pixel. Each function adds a step and returns the number of its result. */
#pragma once

#include "filters/common.h"

typedef struct
{
  const GgpuCommon *common;
  GgpuLight light; /* What "auto" means. */
  GgpuPlan *plan;
  GgpuAlpha alpha; /* How maps read and write a picture with alpha. It starts as KEEP. */

  /* The input, for the maps that lead to windows. Under a constant border it is padded, so that the
   * whole filter runs as on a picture with that colour all round it. */
  int picture;

  double measured[GGPU_FORMULA_NUMBERS]; /* Until a reduction changes them. Set them first. */
} GgpuGraph;

typedef struct
{
  const GgpuFormula *formula;
  int n_inputs;
  int inputs[GGPU_MOST_INPUTS];
  double numbers[GGPU_FORMULA_NUMBERS];
  gboolean makes_doubles;
} GgpuMap;

/* A map of the formula ggpu_formula_NAME: GGPU_MAP (NAME, GGPU_OF (images…), { numbers… }). */
#define GGPU_MAP(name, ...) (&(GgpuMap){ &ggpu_formula_##name, __VA_ARGS__ })
#define GGPU_OF(...)                       \
  G_N_ELEMENTS (((int[]){ __VA_ARGS__ })), \
  {                                        \
    __VA_ARGS__                            \
  }

/* light, border, border-color and precision, which end such a filter's list. */
void ggpu_declare_restoring (GgpuSettings *settings);

GgpuGraph ggpu_graph_start (const GgpuCommon *common, GgpuLight automatic);

/* The picture's colour channels. */
int ggpu_graph_colours (const GgpuGraph *graph);

/* Whether every pixel's weight is 1, as in integers without alpha. */
gboolean ggpu_graph_is_opaque (const GgpuGraph *graph);

/* The colour channels of `color` as the formulas would see them in the picture, but 1 - ink for
 * inks. */
void ggpu_graph_lightness_of (const GgpuGraph *graph, GeglColor *color, double *values);

/* A map that makes so many channels of plain floats. */
int ggpu_graph_map (GgpuGraph *graph, int channels, const GgpuMap *map);

/* The same with the second picture, as grey or RGB, for its only input. `is_padded` says whether
 * that is to be like `picture`, or like GGPU_INPUT. */
int ggpu_graph_map_aux (GgpuGraph *graph, int channels, const GgpuFormula *formula,
                        gboolean is_padded);

/* A step that copies an image of plain floats, and is not in the plan yet. Make it any primitive.
 */
GgpuStep ggpu_graph_step (const GgpuGraph *graph, int image);

/* Square windows, and the Gaussian of gpu-gaussian. */
int ggpu_graph_box (GgpuGraph *graph, int image, int radius);
int ggpu_graph_minimum (GgpuGraph *graph, int image, int radius);
int ggpu_graph_maximum (GgpuGraph *graph, int image, int radius);
int ggpu_graph_gaussian (GgpuGraph *graph, int image, double sigma);

void ggpu_graph_reduce (GgpuGraph *graph, int image, const GgpuReduction *reduction);

/* Adds the map that makes the filter's output, and returns the plan. Its first input is GGPU_INPUT.
 */
GgpuPlan *ggpu_graph_finish (GgpuGraph *graph, const GgpuMap *map);
