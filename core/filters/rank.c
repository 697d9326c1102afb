/* Minimum, maximum, morphology and median. */
#include "error.h"
#include "filters/common.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  const GgpuCommon *common;
  GgpuPlan *plan;
  GgpuStep step; /* What the rank steps have in common. Its input is the picture to filter. */
} Builder;

static GgpuShape *
footprint_shape (const GgpuWindow *window, GError **error)
{
  int anchor_x = window->anchor_x;
  int anchor_y = window->anchor_y;
  GgpuShape *shape = NULL;

  if (window->footprint)
    {
      if (!ggpu_anchor_resolve (window->footprint, &anchor_x, &anchor_y, error))
        return NULL;
      shape = ggpu_shape_new_from_matrix (window->footprint, anchor_x, anchor_y);
    }
  if (!shape)
    g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_SETTINGS,
                         _ ("the footprint needs at least one cell that is not 0"));
  return shape;
}

static GgpuShape *
window_shape (const GgpuWindow *window, double most_radius, GError **error)
{
  double radius_y = window->radius_y < 0 ? window->radius : window->radius_y;

  if (window->shape == GGPU_SHAPE_CUSTOM)
    return footprint_shape (window, error);
  if (!ggpu_setting_check ("radius", window->radius, most_radius, error)
      || !ggpu_setting_check ("radius-y", radius_y, most_radius, error))
    return NULL;
  return ggpu_shape_new (window->shape, window->radius, radius_y);
}

/* Premultiplied colours can't be compared, so the plan may start by straightening them. */
static Builder
builder_start (const GgpuCommon *common, GgpuAlpha automatic)
{
  Builder builder = { .common = common, .plan = ggpu_plan_new (&common->pixel) };
  GgpuAlpha alpha = ggpu_common_alpha (common, automatic);

  if (common->pixel.premultiplied && alpha != GGPU_ALPHA_SEPARATE)
    {
      GgpuPixel straight = ggpu_pixel_straightened (&common->pixel);
      GgpuStep step = ggpu_common_step (common, &common->pixel, &straight);

      ggpu_plan_add (builder.plan, &step);
    }
  builder.step = ggpu_common_step (common, &builder.plan->output, &builder.plan->output);
  builder.step.input = builder.plan->n_steps;
  builder.step.alpha = alpha;
  return builder;
}

static GgpuStep
builder_rank_step (const Builder *builder, GgpuPrimitive primitive, GgpuShape *shape)
{
  GgpuStep step = builder->step;

  step.primitive = primitive;
  step.shape = shape;
  step.halo = shape->halo;
  return step;
}

static int
builder_add_extreme (Builder *builder, GgpuShape *shape, gboolean maximum)
{
  GgpuStep step = builder_rank_step (builder, GGPU_PRIMITIVE_EXTREME, shape);

  step.maximum = maximum;
  return ggpu_plan_add (builder->plan, &step);
}

/* An opening, or with `closing` a closing. */
static int
builder_add_opening (Builder *builder, GgpuShape *shape, gboolean closing)
{
  g_autoptr (GgpuShape) reflected = ggpu_shape_new_reflected (shape);
  GgpuStep second = builder_rank_step (builder, GGPU_PRIMITIVE_EXTREME, reflected);

  second.input = builder_add_extreme (builder, shape, closing);
  second.maximum = !closing;
  if (second.border != GGPU_BORDER_WRAP)
    second.border = GGPU_BORDER_IGNORE;
  return ggpu_plan_add (builder->plan, &second);
}

static void
builder_add_difference (Builder *builder, int minuend, int subtrahend)
{
  GgpuStep step = builder->step;

  step.primitive = GGPU_PRIMITIVE_SUBTRACT;
  step.minuend = minuend;
  step.subtrahend = subtrahend;
  step.to = ggpu_common_output (builder->common);
  step.light = ggpu_common_light (builder->common, GGPU_LIGHT_PERCEPTUAL);

  /* The weighting is done: what is left is a difference of straight colours and of alphas. */
  if (step.alpha == GGPU_ALPHA_WEIGHTED)
    step.alpha = GGPU_ALPHA_SEPARATE;
  ggpu_plan_add (builder->plan, &step);
}

static gboolean
shape_is_point (const GgpuShape *shape)
{
  return shape->area == 1 && shape->has_centre;
}

static GgpuPlan *
plan_extreme (const GgpuCommon *common, GgpuShape *shape, gboolean maximum)
{
  if (ggpu_common_is_idle (common) || shape_is_point (shape))
    return ggpu_common_identity (common);

  Builder builder = builder_start (common, GGPU_ALPHA_WEIGHTED);

  builder_add_extreme (&builder, shape, maximum);
  return ggpu_common_finish (common, builder.plan);
}

GgpuPlan *
ggpu_plan_min (const GgpuCommon *common, const GgpuWindow *window, GError **error)
{
  g_autoptr (GgpuShape) shape = window_shape (window, GGPU_MOST_RADIUS, error);

  return shape ? plan_extreme (common, shape, FALSE) : NULL;
}

GgpuPlan *
ggpu_plan_max (const GgpuCommon *common, const GgpuWindow *window, GError **error)
{
  g_autoptr (GgpuShape) shape = window_shape (window, GGPU_MOST_RADIUS, error);

  return shape ? plan_extreme (common, shape, TRUE) : NULL;
}

GgpuPlan *
ggpu_plan_morphology (const GgpuCommon *common, const GgpuWindow *window, GgpuMorphology mode,
                      GError **error)
{
  g_autoptr (GgpuShape) shape = window_shape (window, GGPU_MOST_RADIUS, error);
  gboolean subtracts = mode != GGPU_MORPHOLOGY_OPEN && mode != GGPU_MORPHOLOGY_CLOSE;

  if (!shape)
    return NULL;
  if (ggpu_common_is_idle (common) || (!subtracts && shape_is_point (shape)))
    return ggpu_common_identity (common);

  Builder builder = builder_start (common, subtracts ? GGPU_ALPHA_KEEP : GGPU_ALPHA_WEIGHTED);
  int picture = builder.step.input;

  if (mode == GGPU_MORPHOLOGY_GRADIENT)
    {
      int minimum = builder_add_extreme (&builder, shape, FALSE);

      builder_add_difference (&builder, builder_add_extreme (&builder, shape, TRUE), minimum);
    }
  else if (mode == GGPU_MORPHOLOGY_TOP_HAT)
    builder_add_difference (&builder, picture, builder_add_opening (&builder, shape, FALSE));
  else if (mode == GGPU_MORPHOLOGY_BLACK_HAT)
    builder_add_difference (&builder, builder_add_opening (&builder, shape, TRUE), picture);
  else
    builder_add_opening (&builder, shape, mode == GGPU_MORPHOLOGY_CLOSE);
  return ggpu_common_finish (common, builder.plan);
}

GgpuPlan *
ggpu_plan_median (const GgpuCommon *common, const GgpuWindow *window, double percentile,
                  GError **error)
{
  g_autoptr (GgpuShape) shape = window_shape (window, GGPU_MOST_MEDIAN_RADIUS, error);

  if (!shape || !ggpu_setting_check ("percentile", percentile, 100, error))
    return NULL;
  if (ggpu_common_is_idle (common) || shape_is_point (shape) || percentile == 0
      || percentile == 100)
    return plan_extreme (common, shape, percentile == 100);

  Builder builder = builder_start (common, GGPU_ALPHA_WEIGHTED);
  GgpuStep step = builder_rank_step (&builder, GGPU_PRIMITIVE_PERCENTILE, shape);

  step.percentile = percentile;
  ggpu_plan_add (builder.plan, &step);
  return ggpu_common_finish (common, builder.plan);
}
