#include "filters/graph.h"

#include "filters/linear.h"

#include <string.h>

void
ggpu_declare_restoring (GgpuSettings *settings)
{
  ggpu_declare_light (settings, NULL);
  ggpu_declare_border (settings);
  ggpu_declare_precision (settings);
}

static int
graph_pad (GgpuGraph *graph, const GgpuCommon *common, int source)
{
  GgpuStep step = ggpu_common_step (common, &common->pixel, &common->pixel);

  step.inputs[0] = source;
  step.pads = TRUE;
  return common->border == GGPU_BORDER_CONSTANT ? ggpu_plan_add (graph->plan, &step) : source;
}

/* A padded picture has no edges, so any other border serves the later steps. */
static GgpuBorder
graph_border (const GgpuGraph *graph)
{
  return graph->common->border == GGPU_BORDER_CONSTANT ? GGPU_BORDER_CLAMP : graph->common->border;
}

GgpuGraph
ggpu_graph_start (const GgpuCommon *common, GgpuLight automatic)
{
  GgpuGraph graph = { common, automatic, ggpu_plan_new (&common->pixel), GGPU_ALPHA_KEEP };

  graph.picture = graph_pad (&graph, common, GGPU_INPUT);
  return graph;
}

int
ggpu_graph_colours (const GgpuGraph *graph)
{
  return graph->common->pixel.channels - graph->common->pixel.has_alpha;
}

gboolean
ggpu_graph_is_opaque (const GgpuGraph *graph)
{
  const GgpuPixel *pixel = ggpu_plan_pixel (graph->plan, graph->picture);

  return !pixel->has_alpha && ggpu_type_is_integer (pixel->type);
}

void
ggpu_graph_lightness_of (const GgpuGraph *graph, GeglColor *color, double *values)
{
  const GgpuPixel straight = ggpu_pixel_straightened (&graph->common->pixel);
  const GgpuPixel pixel = ggpu_pixel_with_type (&straight, GGPU_TYPE_DOUBLE);
  const GgpuCurve *light = ggpu_common_light (graph->common, graph->light);
  double stored[GGPU_MAX_CHANNELS];

  ggpu_pixel_store_color (&pixel, color, (guint8 *)stored);
  for (int c = 0; c < ggpu_graph_colours (graph); c++)
    {
      double value
          = ggpu_curve_from_linear (light, c, ggpu_curve_to_linear (pixel.curve, c, stored[c]));

      values[c] = pixel.is_ink ? 1 - value : value;
    }
}

/* `common` describes the pictures among the inputs. */
static int
graph_add_map (GgpuGraph *graph, const GgpuCommon *common, const GgpuPixel *to, const GgpuMap *map)
{
  GgpuStep step = ggpu_common_step (common, &common->pixel, to);

  step.primitive = GGPU_PRIMITIVE_MAP;
  step.alpha = common->pixel.has_alpha ? graph->alpha : GGPU_ALPHA_SEPARATE;
  step.light = ggpu_common_light (common, graph->light);
  step.border = graph_border (graph);
  step.formula = map->formula;
  step.in_doubles = map->makes_doubles;
  step.n_inputs = map->n_inputs;
  memcpy (step.inputs, map->inputs, sizeof step.inputs);
  memcpy (step.numbers, map->numbers, sizeof step.numbers);
  memcpy (step.measured, graph->measured, sizeof step.measured);
  return ggpu_plan_add (graph->plan, &step);
}

int
ggpu_graph_map (GgpuGraph *graph, int channels, const GgpuMap *map)
{
  const GgpuPixel floats = ggpu_pixel_floats_or_doubles (channels, map->makes_doubles);

  return graph_add_map (graph, graph->common, &floats, map);
}

int
ggpu_graph_map_aux (GgpuGraph *graph, int channels, const GgpuFormula *formula, gboolean is_padded)
{
  const GgpuPixel floats = ggpu_pixel_floats (channels);
  GgpuCommon aux = *graph->common;

  aux.pixel = ggpu_pixel_from_format (aux.aux_format);
  if (aux.pixel.is_cmyk)
    aux.pixel = ggpu_pixel_from_format (babl_format ("R'G'B'A float"));
  graph->plan->aux = aux.pixel;

  int image = is_padded ? graph_pad (graph, &aux, GGPU_AUX) : GGPU_AUX;

  return graph_add_map (graph, &aux, &floats, &(GgpuMap){ formula, GGPU_OF (image) });
}

GgpuStep
ggpu_graph_step (const GgpuGraph *graph, int image)
{
  GgpuStep step = ggpu_step_on_pixel (image, *ggpu_plan_pixel (graph->plan, image));

  step.border = graph_border (graph);
  memcpy (step.measured, graph->measured, sizeof step.measured);
  return step;
}

int
ggpu_graph_box (GgpuGraph *graph, int image, int radius)
{
  GgpuStep step = ggpu_graph_step (graph, image);

  step.primitive = GGPU_PRIMITIVE_BOX;
  step.halo = (GgpuHalo){ radius, radius, radius, radius };
  return ggpu_plan_add (graph->plan, &step);
}

static int
graph_extreme (GgpuGraph *graph, int image, int radius, gboolean maximum)
{
  g_autoptr (GgpuShape) shape = ggpu_shape_new (GGPU_SHAPE_SQUARE, radius, radius);
  GgpuStep step = ggpu_graph_step (graph, image);

  step.primitive = GGPU_PRIMITIVE_EXTREME;
  step.shape = shape;
  step.halo = shape->halo;
  step.maximum = maximum;
  return ggpu_plan_add (graph->plan, &step);
}

int
ggpu_graph_minimum (GgpuGraph *graph, int image, int radius)
{
  return graph_extreme (graph, image, radius, FALSE);
}

int
ggpu_graph_maximum (GgpuGraph *graph, int image, int radius)
{
  return graph_extreme (graph, image, radius, TRUE);
}

int
ggpu_graph_gaussian (GgpuGraph *graph, int image, double sigma)
{
  g_autoptr (GgpuMatrix) line = ggpu_gaussian_line (sigma);
  GgpuStep step = ggpu_graph_step (graph, image);
  int radius = line->width / 2;

  step.primitive = GGPU_PRIMITIVE_SEPARABLE;
  step.halo = (GgpuHalo){ radius, radius, radius, radius };
  step.rows = step.columns = line;
  return ggpu_plan_add (graph->plan, &step);
}

void
ggpu_graph_reduce (GgpuGraph *graph, int image, const GgpuReduction *reduction)
{
  GgpuStep step = ggpu_graph_step (graph, image);

  step.primitive = GGPU_PRIMITIVE_REDUCE;
  step.reduction = reduction;
  ggpu_plan_add (graph->plan, &step);
}

GgpuPlan *
ggpu_graph_finish (GgpuGraph *graph, const GgpuMap *map)
{
  const GgpuPixel output = ggpu_common_output (graph->common);
  GgpuCommon common = *graph->common;
  GgpuMap last = *map;

  /* A map keeps an unchanged channel's bits only within one type. Where decoding would round them,
   * its pictures get the output's type first. */
  if (output.format != common.pixel.format && graph->alpha == GGPU_ALPHA_KEEP
      && (output.premultiplied || ggpu_common_light (&common, graph->light) != output.curve))
    {
      GgpuStep convert = ggpu_common_step (&common, &common.pixel, &output);

      for (int i = 0; i < last.n_inputs; i++)
        if (!ggpu_plan_pixel (graph->plan, last.inputs[i])->is_floats)
          {
            convert.inputs[0] = last.inputs[i];
            last.inputs[i] = ggpu_plan_add (graph->plan, &convert);
          }
      common.pixel = output;
    }
  graph_add_map (graph, &common, &output, &last);
  return graph->plan;
}
