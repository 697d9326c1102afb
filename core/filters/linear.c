#include "filters/linear.h"

#include <math.h>

enum
{
  SMALL_SIDE = 3, /* Up to this, one dense pass beats two line passes. */
  PASS_COST = 12, /* What a term's trip through memory costs, in taps. */
  MOST_TERMS = 8,
  MOST_LOW_RANK_TAPS = 800, /* Beyond this, an FFT beats several terms. */
};

/* Terms that cancel leave this much noise in an alpha that should be 0. */
#define LOW_RANK_ALPHA_FLOOR 4e-6

static GgpuRange
unbounded_range (double initial, double slider_maximum)
{
  return (GgpuRange){
    .initial = initial,
    .minimum = -G_MAXDOUBLE,
    .maximum = G_MAXDOUBLE,
    .slider_minimum = -slider_maximum,
    .slider_maximum = slider_maximum,
    .step = slider_maximum / 100,
    .digits = 4,
  };
}

void
ggpu_declare_kernel (GgpuSettings *settings, const char *tooltip, const char *initial,
                     const char *visible)
{
  GgpuProperty kernel = {
    .name = "kernel",
    .kind = GGPU_PROPERTY_MATRIX,
    .label = N_ ("Kernel"),
    .tooltip = tooltip,
    .initial = initial,
    .is_multiline = TRUE,
    .visible = visible,
  };
  GgpuProperty file = {
    .name = "kernel-file",
    .kind = GGPU_PROPERTY_MATRIX_FILE,
    .label = N_ ("Kernel file"),
    .tooltip = N_ (
        "The path of a text file, a NumPy file or an image. If set, it replaces the typed kernel"),
    .visible = visible,
  };

  ggpu_settings_add (settings, &kernel);
  ggpu_settings_add (settings, &file);
}

void
ggpu_declare_response (GgpuSettings *settings, gboolean is_derivative)
{
  GgpuProperty scale = {
    .name = "scale",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Scale"),
    .tooltip = N_ ("Multiplies the result"),
    .range = unbounded_range (1, 10),
    .is_advanced = !is_derivative,
  };
  GgpuProperty absolute = {
    .name = "absolute",
    .kind = GGPU_PROPERTY_BOOLEAN,
    .label = N_ ("Absolute value"),
    .tooltip = N_ ("Makes negative results positive, before the offset is added"),
  };
  GgpuProperty delta = {
    .name = "delta",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Offset"),
    .tooltip = N_ ("Is added to the result; 0.5 turns zero into middle gray"),
    .range = unbounded_range (0, 1),
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &scale);
  ggpu_settings_add (settings, &delta);
  if (is_derivative)
    ggpu_settings_add (settings, &absolute);
}

GgpuStep
ggpu_linear_step (const GgpuCommon *common, const GgpuSettings *settings, gboolean is_blur,
                  gboolean can_weight)
{
  GgpuPixel output = ggpu_common_output (common);
  GgpuStep step = ggpu_common_step (common, &common->pixel, &output);

  step.alpha = ggpu_common_alpha (common, is_blur ? GGPU_ALPHA_WEIGHTED : GGPU_ALPHA_KEEP);
  if (step.alpha == GGPU_ALPHA_WEIGHTED && !can_weight)
    step.alpha = GGPU_ALPHA_KEEP;
  step.light = ggpu_common_light (common, is_blur ? GGPU_LIGHT_LINEAR : GGPU_LIGHT_PERCEPTUAL);
  if (ggpu_settings_find (settings, "scale"))
    {
      step.gain = ggpu_settings_double (settings, "scale");
      step.delta = ggpu_settings_double (settings, "delta");
    }
  if (ggpu_settings_find (settings, "absolute"))
    step.absolute = ggpu_settings_int (settings, "absolute");
  return step;
}

GgpuPlan *
ggpu_linear_plan (const GgpuCommon *common, const GgpuStep *step)
{
  GgpuPlan *plan = ggpu_plan_new (&common->pixel);

  if (!ggpu_common_is_idle (common))
    ggpu_plan_add (plan, step);
  return ggpu_common_finish (common, plan);
}

static GgpuPlan *
plan_separable (const GgpuCommon *common, GgpuStep *step, const GgpuTerms *terms)
{
  step->primitive = GGPU_PRIMITIVE_SEPARABLE;
  step->rows = terms->rows;
  step->columns = terms->columns;
  if (terms->rows->height > 1)
    step->alpha_floor = LOW_RANK_ALPHA_FLOOR;
  return ggpu_linear_plan (common, step);
}

static GgpuPlan *
plan_dense (const GgpuCommon *common, GgpuStep *step, const GgpuMatrix *kernel)
{
  step->primitive = GGPU_PRIMITIVE_DENSE;
  step->weights = (GgpuMatrix *)kernel;
  return ggpu_linear_plan (common, step);
}

/* Terms that cancel in a cell would carry a NaN, or a trace of alpha, through a weight of 0. */
static gboolean
terms_can_replace (const GgpuTerms *terms, const GgpuMatrix *kernel, const GgpuStep *step)
{
  return (ggpu_type_is_integer (step->from.type) && step->alpha != GGPU_ALPHA_WEIGHTED)
         || ggpu_terms_keep_zeros (terms, kernel);
}

/* How many terms would still be cheaper than the kernel's own taps. */
static int
kernel_affordable_terms (const GgpuMatrix *kernel)
{
  int term_cost = kernel->width + kernel->height + PASS_COST;
  int taps = ggpu_matrix_count_taps (kernel);

  if (MAX (kernel->width, kernel->height) <= SMALL_SIDE)
    return 0;
  if (MIN (kernel->width, kernel->height) == 1)
    return 4 * taps > term_cost;
  return MIN (taps / term_cost, CLAMP (MOST_LOW_RANK_TAPS / term_cost, 1, MOST_TERMS));
}

GgpuPlan *
ggpu_linear_plan_kernel (const GgpuCommon *common, GgpuStep *step, const GgpuMatrix *kernel)
{
  g_auto (GgpuTerms) terms = { NULL, NULL };
  int most = kernel_affordable_terms (kernel);

  if (most > 0 && ggpu_terms_factor (kernel, most, &terms)
      && terms_can_replace (&terms, kernel, step))
    return plan_separable (common, step, &terms);
  return plan_dense (common, step, kernel);
}

GgpuHalo
ggpu_centred_halo (const GgpuMatrix *matrix)
{
  return (GgpuHalo){ matrix->width / 2, matrix->width / 2, matrix->height / 2, matrix->height / 2 };
}

GgpuPlan *
ggpu_linear_plan_blur (const GgpuCommon *common, const GgpuSettings *settings,
                       const GgpuMatrix *kernel)
{
  GgpuStep step = ggpu_linear_step (common, settings, TRUE, TRUE);

  if (ggpu_matrix_size (kernel) == 1)
    return ggpu_common_identity (common);
  step.halo = ggpu_centred_halo (kernel);
  return ggpu_linear_plan_kernel (common, &step, kernel);
}

GgpuPlan *
ggpu_linear_plan_terms (const GgpuCommon *common, GgpuStep *step, const GgpuTerms *terms,
                        gboolean may_expand)
{
  const int most_with_zeros = 63; /* Only whole-number terms cancel exactly, and those are small. */
  int width = terms->rows->width;
  int height = terms->columns->width;

  step->halo = (GgpuHalo){ width / 2, width / 2, height / 2, height / 2 };
  if (terms->rows->height > 1 && !step->hypotenuse && MAX (width, height) <= most_with_zeros)
    {
      g_autoptr (GgpuMatrix) kernel = ggpu_terms_expand (terms);

      if ((may_expand && kernel_affordable_terms (kernel) < terms->rows->height)
          || !terms_can_replace (terms, kernel, step))
        return plan_dense (common, step, kernel);
    }
  return plan_separable (common, step, terms);
}

static GgpuHalo
kernel_halo (const GgpuMatrix *kernel, int anchor_x, int anchor_y, gboolean flip)
{
  GgpuHalo halo = { 0 };

  for (int y = 0; y < kernel->height; y++)
    for (int x = 0; x < kernel->width; x++)
      if (ggpu_matrix_row (kernel, y)[x] != 0)
        halo = (GgpuHalo){ MAX (halo.left, anchor_x - x), MAX (halo.right, x - anchor_x),
                           MAX (halo.top, anchor_y - y), MAX (halo.bottom, y - anchor_y) };
  return flip ? (GgpuHalo){ halo.right, halo.left, halo.bottom, halo.top } : halo;
}

GgpuMatrix *
ggpu_kernel_place (const GgpuMatrix *kernel, int anchor_x, int anchor_y, gboolean flip,
                   double divisor, GgpuHalo *halo)
{
  *halo = kernel_halo (kernel, anchor_x, anchor_y, flip);

  GgpuMatrix *weights = ggpu_matrix_new (ggpu_halo_width (halo), ggpu_halo_height (halo));
  int direction = flip ? -1 : 1;

  for (int y = 0; y < weights->height; y++)
    {
      const double *row = ggpu_matrix_row (kernel, anchor_y + direction * (y - halo->top));

      for (int x = 0; x < weights->width; x++)
        ggpu_matrix_row (weights, y)[x] = row[anchor_x + direction * (x - halo->left)] / divisor;
    }
  return weights;
}

GgpuRange
ggpu_sigma_range (double initial)
{
  return (GgpuRange){
    .initial = initial,
    .maximum = 500,
    .slider_maximum = 100,
    .step = 0.1,
    .digits = 2,
    .in_pixels = TRUE,
  };
}

GgpuMatrix *
ggpu_gaussian_line (double sigma)
{
  int radius = (int)(4 * sigma + 0.5);
  GgpuMatrix *line = ggpu_matrix_new (2 * radius + 1, 1);

  for (int i = -radius; i <= radius; i++)
    line->values[radius + i] = i == 0 ? 1 : exp (-0.5 * i * i / (sigma * sigma));

  double sum = ggpu_matrix_sum (line);

  for (int i = 0; i < line->width; i++)
    line->values[i] /= sum;
  return line;
}
