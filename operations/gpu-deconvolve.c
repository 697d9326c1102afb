/* Deconvolution by the iteration of Richardson and Lucy: kernels/formulas/deconvolve.h has it. */
#include "filters/filters.h"
#include "filters/graph.h"
#include "filters/linear.h"
#include "filters/psf.h"
#include "util/error.h"

#include <math.h>
#include <string.h>

extern const GgpuFormula ggpu_formula_weighted_colours, ggpu_formula_deconvolve_seen,
    ggpu_formula_deconvolve_start, ggpu_formula_deconvolve_ratio,
    ggpu_formula_deconvolve_damped_ratio, ggpu_formula_deconvolve_update,
    ggpu_formula_deconvolve_finish;

enum
{
  MOST_REACH_WITHOUT_EDGES = 2000 /* Only a picture's edges bound what the iterations read. */
};

/* Stored in users' files by number: only append. */
typedef enum
{
  PSF_GAUSSIAN,
  PSF_DISC,
  PSF_MOTION,
  PSF_CUSTOM,
} Psf;

static const GEnumValue psfs[] = {
  { PSF_GAUSSIAN, N_ ("Softness (Gaussian)"), "gaussian" },
  { PSF_DISC, N_ ("Missed focus (disc)"), "disc" },
  { PSF_MOTION, N_ ("Motion (line)"), "motion" },
  { PSF_CUSTOM, N_ ("Custom kernel"), "custom" },
  { 0 },
};

static void
declare_psf (GgpuSettings *settings)
{
  GgpuProperty psf = {
    .name = "psf",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Blur to undo"),
    .tooltip = N_ ("What a point of light has become: the point spread function"),
    .choices = psfs,
    .type_name = "GgpuDeconvolvePsf",
  };
  GgpuProperty size = {
    .name = "size",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Size"),
    .tooltip = N_ ("The Gaussian's standard deviation, the disc's radius or the line's length, in "
                   "pixels"),
    .range = ggpu_sigma_range (1),
    .visible = "! psf {custom}",
  };
  GgpuProperty angle = {
    .name = "angle",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Angle"),
    .tooltip = N_ ("The direction of the motion, in degrees clockwise from horizontal"),
    .range = { .minimum = -360,
               .maximum = 360,
               .slider_minimum = -90,
               .slider_maximum = 90,
               .step = 1,
               .digits = 1 },
    .visible = "psf {motion}",
  };

  size.range.slider_maximum = 50;
  ggpu_settings_add (settings, &psf);
  ggpu_settings_add (settings, &size);
  ggpu_settings_add (settings, &angle);
  ggpu_declare_kernel (settings, N_ ("Rows of weights that show a blurred point of light"),
                       "1 2 1; 2 4 2; 1 2 1", "psf {custom}");
}

static void
declare (GgpuSettings *settings)
{
  GgpuProperty iterations = {
    .name = "iterations",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Iterations"),
    .tooltip = N_ ("More bring back finer detail, and more noise"),
    .range = { .initial = 20, .maximum = 500, .slider_maximum = 100, .step = 1 },
  };
  GgpuProperty damping = {
    .name = "damping",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Damping"),
    .tooltip = N_ ("Differences that are fainter than this are taken for noise, and not sharpened"),
    .range = { .maximum = 1e6, .slider_maximum = 0.02, .step = 0.0005, .digits = 4 },
    .is_advanced = TRUE,
  };

  declare_psf (settings);
  ggpu_settings_add (settings, &iterations);
  ggpu_settings_add (settings, &damping);
  ggpu_declare_restoring (settings);
}

/* The user's kernel without its negative weights. */
static GgpuMatrix *
kernel_read (const GgpuSettings *settings, GError **error)
{
  const char *file = ggpu_settings_file (settings);
  g_autoptr (GgpuMatrix) given
      = ggpu_settings_matrix (settings, *file ? "kernel-file" : "kernel", error);

  if (!given)
    return NULL;

  g_autoptr (GgpuMatrix) kernel = ggpu_matrix_new (given->width, given->height);

  for (gsize i = 0; i < ggpu_matrix_size (kernel); i++)
    kernel->values[i] = MAX (given->values[i], 0);
  if (ggpu_matrix_sum (kernel) == 0)
    ggpu_fail (error, _ ("%s has no weight above 0, so it describes no blur"),
               *file ? file : _ ("Kernel"));
  else if (!isfinite (ggpu_matrix_sum (kernel)))
    ggpu_fail (error, _ ("the kernel's weights are too large to add up"));
  else
    return g_steal_pointer (&kernel);
  return NULL;
}

/* A Gaussian is one row, which serves along both axes. */
static GgpuMatrix *
psf_read (const GgpuSettings *settings, GError **error)
{
  double size = ggpu_settings_double (settings, "size");

  switch (ggpu_settings_int (settings, "psf"))
    {
    case PSF_GAUSSIAN:
      return ggpu_gaussian_line (size);
    case PSF_DISC:
      return ggpu_psf_disc (size);
    case PSF_MOTION:
      return ggpu_psf_line (size, ggpu_settings_double (settings, "angle"));
    default:
      return kernel_read (settings, error);
    }
}

/* The two blurs of an iteration. Their steps lack only an input. */
typedef struct
{
  GgpuStep of_estimate;
  GgpuStep of_ratio;
} Blurs;

static void
blurs_clear (Blurs *blurs)
{
  g_clear_pointer (&blurs->of_estimate.weights, ggpu_matrix_unref);
  g_clear_pointer (&blurs->of_ratio.weights, ggpu_matrix_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Blurs, blurs_clear)

/* A step correlates, so it convolves with a kernel that is turned. */
static GgpuStep
blur_new (const GgpuCommon *common, GgpuMatrix *psf, gboolean is_gaussian, gboolean convolves)
{
  GgpuStep step = ggpu_step_on_floats (0, common->pixel.channels - common->pixel.has_alpha);
  int radius = psf->width / 2;

  step.border = common->border;
  if (is_gaussian)
    {
      step.primitive = GGPU_PRIMITIVE_SEPARABLE;
      step.halo = (GgpuHalo){ radius, radius, radius, radius };
      step.rows = step.columns = psf;
      return step;
    }
  step.primitive = GGPU_PRIMITIVE_DENSE;
  step.weights = ggpu_kernel_place (psf, radius, psf->height / 2, convolves, ggpu_matrix_sum (psf),
                                    &step.halo);
  return step;
}

/* Padding would make the picture grow with each iteration. So beyond the edges the scene is known
 * to be the border's colour, and asks for no change. A colour with no weight says nothing of the
 * scene, whose edge then repeats. */
static void
blurs_set_constant (Blurs *blurs, const GgpuCommon *common)
{
  const int colours = blurs->of_ratio.from.channels;
  const float ones[GGPU_MAX_CHANNELS] = { 1, 1, 1, 1, 1 };
  float scene[GGPU_MAX_CHANNELS];

  blurs->of_ratio.border = GGPU_BORDER_CONSTANT;
  memcpy (blurs->of_ratio.border_pixel, ones, sizeof ones);
  if (!ggpu_common_border_colours (common, GGPU_LIGHT_LINEAR, scene))
    return;
  for (int c = 0; c < colours; c++)
    scene[c] = MAX (scene[c], 0);
  blurs->of_estimate.border = GGPU_BORDER_CONSTANT;
  memcpy (blurs->of_estimate.border_pixel, scene, colours * sizeof *scene);
}

static int
halo_longest (const GgpuHalo *halo)
{
  return MAX (MAX (halo->left, halo->right), MAX (halo->top, halo->bottom));
}

/* Adds what was seen, and returns the first estimate. That needs a value at each unseen pixel
 * within `radius` of a seen one. In this order, the fewest images are held at once. */
static int
graph_add_start (GgpuGraph *graph, int radius, int *seen)
{
  const int colours = ggpu_graph_colours (graph);
  const GgpuMap *weigh = GGPU_MAP (weighted_colours, GGPU_OF (GGPU_INPUT));
  const int mean = ggpu_graph_is_opaque (graph)
                       ? -1
                       : ggpu_graph_box (graph, ggpu_graph_map (graph, colours + 1, weigh), radius);

  *seen = ggpu_graph_map (graph, colours, GGPU_MAP (deconvolve_seen, GGPU_OF (GGPU_INPUT)));
  if (mean < 0)
    return *seen;
  return ggpu_graph_map (graph, colours, GGPU_MAP (deconvolve_start, GGPU_OF (*seen, mean)));
}

static int
graph_add_iteration (GgpuGraph *graph, Blurs *blurs, int seen, int estimate, double damping)
{
  const int colours = ggpu_graph_colours (graph);

  blurs->of_estimate.inputs[0] = estimate;

  int blurred = ggpu_plan_add (graph->plan, &blurs->of_estimate);
  const GgpuMap ratio = { damping >= FLT_MIN ? &ggpu_formula_deconvolve_damped_ratio
                                             : &ggpu_formula_deconvolve_ratio,
                          GGPU_OF (seen, blurred),
                          { damping } };

  blurs->of_ratio.inputs[0] = ggpu_graph_map (graph, colours, &ratio);

  int factor = ggpu_plan_add (graph->plan, &blurs->of_ratio);

  return ggpu_graph_map (graph, colours, GGPU_MAP (deconvolve_update, GGPU_OF (estimate, factor)));
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  const int iterations = ggpu_settings_int (settings, "iterations");
  const gboolean is_gaussian = ggpu_settings_int (settings, "psf") == PSF_GAUSSIAN;
  g_autoptr (GgpuMatrix) psf = psf_read (settings, error);
  GgpuCommon unpadded = *common;

  if (!psf)
    return NULL;
  if (common->border == GGPU_BORDER_CONSTANT)
    unpadded.border = GGPU_BORDER_CLAMP;

  g_auto (Blurs) blurs = { blur_new (&unpadded, psf, is_gaussian, TRUE),
                           blur_new (&unpadded, psf, is_gaussian, FALSE) };
  int radius = halo_longest (&blurs.of_estimate.halo);

  if (common->is_infinite && 2 * radius * iterations > MOST_REACH_WITHOUT_EDGES)
    {
      ggpu_fail (error,
                 _ ("the input is infinite, and the iterations would reach %d pixels into it; crop "
                    "it, or stay within %d"),
                 2 * radius * iterations, MOST_REACH_WITHOUT_EDGES);
      return NULL;
    }
  blurs.of_ratio.is_finite = TRUE;
  if (common->border == GGPU_BORDER_CONSTANT)
    blurs_set_constant (&blurs, common);

  GgpuGraph graph = ggpu_graph_start (&unpadded, GGPU_LIGHT_LINEAR);
  int seen;
  int estimate = graph_add_start (&graph, radius, &seen);

  for (int i = 0; i < iterations; i++)
    estimate = graph_add_iteration (&graph, &blurs, seen, estimate,
                                    ggpu_settings_double (settings, "damping"));
  return ggpu_graph_finish (&graph, GGPU_MAP (deconvolve_finish, GGPU_OF (GGPU_INPUT, estimate)));
}

const GgpuDescription ggpu_filter_deconvolve = {
  .name = "deconvolve",
  .title = N_ ("Deconvolve"),
  .description = N_ ("Sharpens by undoing a known blur: softness, missed focus or camera shake "
                     "(deblur, Richardson-Lucy deconvolution)"),
  .menu = GGPU_MENU_ENHANCE,
  .categories = "enhance:sharpen",
  .declare = declare,
  .plan = plan,
};
