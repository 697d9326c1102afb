#include "filters/filters.h"
#include "filters/rank.h"
#include "filters/window.h"

extern const GgpuFormula ggpu_formula_subtract;

/* Stored in users' files by number: only append. */
typedef enum
{
  MODE_OPEN,
  MODE_CLOSE,
  MODE_GRADIENT,
  MODE_TOP_HAT,
  MODE_BLACK_HAT,
} Mode;

static const GEnumValue modes[] = {
  { MODE_OPEN, N_ ("Open"), "open" },
  { MODE_CLOSE, N_ ("Close"), "close" },
  { MODE_GRADIENT, N_ ("Gradient"), "gradient" },
  { MODE_TOP_HAT, N_ ("Top hat"), "top-hat" },
  { MODE_BLACK_HAT, N_ ("Black hat"), "black-hat" },
  { 0 },
};

static void
declare (GgpuSettings *settings)
{
  GgpuProperty mode = {
    .name = "mode",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Operation"),
    .tooltip = N_ ("Opening removes light details and closing dark ones. The hats keep only those "
                   "details, and the gradient outlines edges"),
    .choices = modes,
    .type_name = "GgpuMorphologyMode",
  };

  ggpu_settings_add (settings, &mode);
  ggpu_declare_window (settings);
  ggpu_declare_light (settings, "! mode {open, close}");
  ggpu_declare_common (settings);
}

/* An opening, or with `closing` a closing. */
static int
rank_add_opening (GgpuRank *rank, GgpuShape *shape, gboolean closing)
{
  g_autoptr (GgpuShape) reflected = ggpu_shape_new_reflected (shape);
  GgpuStep second = ggpu_rank_step (rank, GGPU_PRIMITIVE_EXTREME, reflected);

  second.inputs[0] = ggpu_rank_add_extreme (rank, shape, closing);
  second.maximum = !closing;
  if (second.border != GGPU_BORDER_WRAP)
    second.border = GGPU_BORDER_IGNORE;
  return ggpu_plan_add (rank->plan, &second);
}

static void
rank_add_difference (GgpuRank *rank, int image, int less)
{
  GgpuStep step = rank->step;

  step.primitive = GGPU_PRIMITIVE_MAP;
  step.formula = &ggpu_formula_subtract;
  step.n_inputs = 3; /* The first is the picture, for the channels that are kept. */
  step.inputs[1] = image;
  step.inputs[2] = less;
  step.numbers[0] = step.from.is_ink;
  step.to = ggpu_common_output (rank->common);
  step.light = ggpu_common_light (rank->common, GGPU_LIGHT_PERCEPTUAL);

  /* The weighting is done: what is left is a difference of straight colours and of alphas. */
  if (step.alpha == GGPU_ALPHA_WEIGHTED)
    step.alpha = GGPU_ALPHA_SEPARATE;
  ggpu_plan_add (rank->plan, &step);
}

static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuShape) shape = ggpu_window_read (settings, error);
  Mode mode = ggpu_settings_int (settings, "mode");
  gboolean subtracts = mode != MODE_OPEN && mode != MODE_CLOSE;

  if (!shape)
    return NULL;
  if (ggpu_common_is_idle (common) || (!subtracts && ggpu_shape_is_point (shape)))
    return ggpu_common_identity (common);

  GgpuRank rank = ggpu_rank_start (common, subtracts ? GGPU_ALPHA_KEEP : GGPU_ALPHA_WEIGHTED);
  int picture = rank.step.inputs[0];

  if (mode == MODE_GRADIENT)
    {
      int minimum = ggpu_rank_add_extreme (&rank, shape, FALSE);

      rank_add_difference (&rank, ggpu_rank_add_extreme (&rank, shape, TRUE), minimum);
    }
  else if (mode == MODE_TOP_HAT)
    rank_add_difference (&rank, picture, rank_add_opening (&rank, shape, FALSE));
  else if (mode == MODE_BLACK_HAT)
    rank_add_difference (&rank, rank_add_opening (&rank, shape, TRUE), picture);
  else
    rank_add_opening (&rank, shape, mode == MODE_CLOSE);
  return ggpu_common_finish (common, rank.plan);
}

const GgpuDescription ggpu_filter_morphology = {
  .name = "morphology",
  .title = N_ ("Morphology"),
  .description = N_ ("Removes or isolates details that are smaller than a shape, and fills holes "
                     "(opening, closing, top hat)"),
  .menu = GGPU_MENU_SHAPES,
  .categories = "enhance",
  .reference_arguments = "radius=6 shape=disc",
  .reference_hash = "9e568169427c59bbe05834f13ff29ec4",
  .declare = declare,
  .plan = plan,
};
