/* Defocus: the mean over a disc or a polygon, in which bright pixels may count more. */
#include "filters/extend.h"
#include "filters/filters.h"
#include "filters/graph.h"
#include "filters/linear.h"
#include "filters/psf.h"

extern const GgpuFormula ggpu_formula_highlights_weigh, ggpu_formula_highlights_alpha,
    ggpu_formula_highlights_mean;

enum
{
  LEAST_BLADES = 3,
  MOST_STOPS = 10,        /* A highlight counts up to 2^10 times. */
  MOST_DIRECT_TAPS = 400, /* With more, an FFT in doubles is quicker than sums in floats. */
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty radius = {
    .name = "radius",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Radius"),
    .tooltip = N_ ("The radius of the disc that a point of light becomes, in pixels"),
    .range = { .initial = 10,
               .maximum = 500,
               .slider_maximum = 100,
               .step = 1,
               .digits = 1,
               .in_pixels = TRUE },
  };
  GgpuProperty blades = {
    .name = "blades",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Blades"),
    .tooltip = N_ ("The corners of the aperture, from 3 to 12; fewer give a round one"),
    .range = { .maximum = 12, .slider_maximum = 12, .step = 1 },
  };
  GgpuProperty angle = {
    .name = "angle",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Angle"),
    .tooltip = N_ ("Turns an aperture that has corners, in degrees clockwise"),
    .range = ggpu_angle_range (),
    .is_advanced = TRUE,
  };
  GgpuProperty highlights = {
    .name = "highlights",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Highlights"),
    .tooltip = N_ ("Makes lights bloom into bright discs or polygons"),
    .range = { .maximum = 1, .slider_maximum = 1, .step = 0.01, .digits = 2 },
  };
  GgpuProperty threshold = {
    .name = "threshold",
    .kind = GGPU_PROPERTY_DOUBLE,
    .label = N_ ("Threshold"),
    .tooltip = N_ ("Pixels that are brighter than this count as lights"),
    .range = { .initial = 0.9, .maximum = 0.99, .slider_maximum = 0.99, .step = 0.01, .digits = 2 },
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &radius);
  ggpu_settings_add (settings, &blades);
  ggpu_settings_add (settings, &angle);
  ggpu_settings_add (settings, &highlights);
  ggpu_settings_add (settings, &threshold);
  ggpu_declare_extend (settings);
  ggpu_declare_light (settings, NULL);
  ggpu_declare_common (settings);
}

/* The aperture, turned by 180 degrees for a correlation. */
static GgpuMatrix *
aperture_new (const GgpuSettings *settings)
{
  const double radius = ggpu_settings_double (settings, "radius");
  const int blades = ggpu_settings_int (settings, "blades");

  if (blades < LEAST_BLADES)
    return ggpu_psf_disc (radius);
  return ggpu_psf_polygon (radius, blades, ggpu_settings_double (settings, "angle") + 180);
}

static gboolean
aperture_is_small (const GgpuMatrix *aperture)
{
  return ggpu_matrix_count_taps (aperture) <= MOST_DIRECT_TAPS;
}

/* An FFT's rounding follows the heaviest pixels of a block, and would show among the lightest. So
 * pixels whose weights lie many `stops` apart are summed directly, or in doubles. */
static int
graph_blur (GgpuGraph *graph, int image, const GgpuMatrix *aperture, double stops)
{
  GgpuStep step = ggpu_graph_step (graph, image);

  step.primitive = GGPU_PRIMITIVE_DENSE;
  step.weights = (GgpuMatrix *)aperture;
  step.halo = ggpu_centred_halo (aperture);
  step.is_direct = stops > 0 && aperture_is_small (aperture);
  step.in_doubles = stops > 0 && !step.is_direct;
  return ggpu_plan_add (graph->plan, &step);
}

static GgpuPlan *
plan_highlights (const GgpuCommon *common, const GgpuMatrix *aperture, double stops,
                 double threshold)
{
  const GgpuAlpha mode = ggpu_common_alpha (common, GGPU_ALPHA_WEIGHTED);
  const gboolean is_weighted = mode == GGPU_ALPHA_WEIGHTED;
  const gboolean is_multiplied
      = is_weighted || (mode == GGPU_ALPHA_SEPARATE && common->pixel.premultiplied);
  GgpuGraph graph = ggpu_graph_start (common, GGPU_LIGHT_LINEAR);
  const int channels = ggpu_graph_colours (&graph) + 1;
  const gboolean blurs_alpha = common->pixel.has_alpha && mode != GGPU_ALPHA_KEEP;

  /* An FFT takes each channel alone, so alpha comes along at no extra cost. */
  const gboolean takes_alpha
      = blurs_alpha && !aperture_is_small (aperture) && channels < GGPU_MAX_CHANNELS;

  graph.alpha = mode;

  int weighed = ggpu_graph_map (
      &graph, channels + takes_alpha,
      GGPU_MAP (highlights_weigh, GGPU_OF (graph.picture),
                { stops, threshold, common->pixel.is_ink, is_multiplied, is_weighted }));
  int sums = graph_blur (&graph, weighed, aperture, stops);

  if (!blurs_alpha || takes_alpha)
    return ggpu_graph_finish (&graph, GGPU_MAP (highlights_mean, GGPU_OF (GGPU_INPUT, sums),
                                                { is_weighted, takes_alpha }));

  int alpha = ggpu_graph_map (&graph, 1, GGPU_MAP (highlights_alpha, GGPU_OF (graph.picture)));
  int blurred_alpha = graph_blur (&graph, alpha, aperture, 0);

  return ggpu_graph_finish (
      &graph,
      GGPU_MAP (highlights_mean, GGPU_OF (GGPU_INPUT, sums, blurred_alpha), { is_weighted }));
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuMatrix) aperture = aperture_new (settings);
  const double stops = MOST_STOPS * ggpu_settings_double (settings, "highlights");

  if (stops == 0 || common->alpha == GGPU_ALPHA_ONLY || ggpu_matrix_size (aperture) == 1)
    return ggpu_linear_plan_blur (common, settings, aperture);
  return plan_highlights (common, aperture, stops, ggpu_settings_double (settings, "threshold"));
}

const GgpuDescription ggpu_filter_lensblur = {
  .name = "lensblur",
  .title = N_ ("Lens Blur"),
  .description = N_ ("Blurs like a lens that is out of focus, with bokeh: lights become bright "
                     "discs or polygons"),
  .menu = GGPU_MENU_BLUR,
  .categories = "blur",
  .declare = declare,
  .plan = plan,
};
