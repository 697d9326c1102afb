#include "base/settings.h"

#include "text/kernel-reader.h"

void
ggpu_declare_alpha (gpointer klass)
{
  static const GEnumValue values[] = {
    { GGPU_ALPHA_AUTO, N_ ("Automatic"), "auto" },
    { GGPU_ALPHA_WEIGHTED, N_ ("Weight colors by opacity"), "weighted" },
    { GGPU_ALPHA_SEPARATE, N_ ("Filter all channels alike"), "separate" },
    { GGPU_ALPHA_KEEP, N_ ("Filter colors only"), "keep" },
    { GGPU_ALPHA_ONLY, N_ ("Filter alpha only"), "only" },
    { 0 },
  };
  GgpuControl alpha = {
    .name = "alpha",
    .label = _ ("Transparency"),
    .tooltip = _ ("How the alpha channel takes part. Weighting keeps the hidden color of "
                  "transparent pixels from showing"),
  };

  ggpu_declare_enum (klass, &alpha, "GgpuAlpha", values);
}

void
ggpu_declare_light (gpointer klass, const char *visible)
{
  static const GEnumValue values[] = {
    { GGPU_LIGHT_AUTO, N_ ("Automatic"), "auto" },
    { GGPU_LIGHT_LINEAR, N_ ("Linear light"), "linear" },
    { GGPU_LIGHT_PERCEPTUAL, N_ ("Perceptual"), "perceptual" },
    { GGPU_LIGHT_STORED, N_ ("As stored"), "stored" },
    { 0 },
  };
  GgpuControl light = {
    .name = "light",
    .label = _ ("Pixel values"),
    .tooltip = _ ("Which numbers are filtered. Linear light suits blurs, perceptual values suit "
                  "edges, and measurements need the values as stored"),
    .visible = visible,
  };

  ggpu_declare_enum (klass, &light, "GgpuLight", values);
}

static void
declare_border (gpointer klass)
{
  static const GEnumValue values[] = {
    { GGPU_BORDER_CLAMP, N_ ("Repeat the edge"), "clamp" },
    { GGPU_BORDER_REFLECT, N_ ("Mirror"), "reflect" },
    { GGPU_BORDER_REFLECT_101, N_ ("Mirror about the edge pixel"), "reflect-101" },
    { GGPU_BORDER_WRAP, N_ ("Wrap around"), "wrap" },
    { GGPU_BORDER_CONSTANT, N_ ("Fill with a color"), "constant" },
    { 0 },
  };
  GgpuControl border = {
    .name = "border",
    .label = _ ("Border"),
    .tooltip = _ ("What the filter sees beyond the edges of the image"),
  };
  GgpuControl color = {
    .name = "border-color",
    .label = _ ("Border color"),
    .tooltip = _ ("The color beyond the edges of the image"),
    .visible = "border {constant}",
  };

  ggpu_declare_enum (klass, &border, "GgpuBorder", values);
  ggpu_declare_color (klass, &color, "rgba(0,0,0,0)");
}

void
ggpu_declare_precision (gpointer klass)
{
  static const GEnumValue values[] = {
    { GGPU_PRECISION_INPUT, N_ ("Same as the input"), "input" },
    { GGPU_PRECISION_FLOAT, N_ ("Floating point"), "float" },
    { 0 },
  };
  GgpuControl precision = {
    .name = "precision",
    .label = _ ("Precision"),
    .tooltip = _ ("Floating point keeps fractions, and values below black or above white, for the "
                  "next filter"),
  };

  ggpu_declare_enum (klass, &precision, "GgpuPrecision", values);
}

void
ggpu_declare_common (gpointer klass)
{
  declare_border (klass);
  ggpu_declare_alpha (klass);
  ggpu_declare_precision (klass);
  ggpu_declare_error (klass);
}

GgpuCommon
ggpu_common_read (GgpuOperation *operation, const Babl *format)
{
  gboolean has_light = ggpu_operation_has (operation, "light");

  return (GgpuCommon){
    .pixel = ggpu_pixel_from_format (format),
    .border = ggpu_operation_enum (operation, "border"),
    .border_color = ggpu_operation_color (operation, "border-color"),
    .alpha = ggpu_operation_enum (operation, "alpha"),
    .light = has_light ? ggpu_operation_enum (operation, "light") : GGPU_LIGHT_AUTO,
    .precision = ggpu_operation_enum (operation, "precision"),
  };
}

void
ggpu_declare_anchor (gpointer klass, const char *visible)
{
  GgpuControl x = {
    .name = "anchor-x",
    .label = _ ("Anchor column"),
    .tooltip = _ ("The column that lies on the pixel being computed, from 0; -1 is the middle"),
    .visible = visible,
  };
  GgpuControl y = {
    .name = "anchor-y",
    .label = _ ("Anchor row"),
    .tooltip = _ ("The row that lies on the pixel being computed, from 0; -1 is the middle"),
    .visible = visible,
  };

  /* Wider than any kernel, so that the planner refuses an anchor outside, and says why. */
  GgpuRange range = {
    .initial = -1,
    .minimum = -1,
    .maximum = G_MAXSHORT,
    .slider_minimum = -1,
    .slider_maximum = 15,
    .step = 1,
  };

  ggpu_declare_int (klass, &x, &range);
  ggpu_declare_int (klass, &y, &range);
}

GgpuRange
ggpu_range_following (GgpuRange range)
{
  range.initial = -1;
  range.minimum = -range.maximum;
  range.slider_minimum = -1;
  return range;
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

void
ggpu_declare_radii (gpointer klass, double initial, double maximum, int digits, const char *visible)
{
  GgpuControl x = {
    .name = "radius",
    .label = _ ("Radius"),
    .tooltip = _ ("How far the window reaches from its center, in pixels"),
    .visible = visible,
  };
  GgpuControl y = {
    .name = "radius-y",
    .label = _ ("Vertical radius"),
    .tooltip = _ ("How far the window reaches up and down, in pixels; -1 is as far as sideways"),
    .visible = visible,
  };
  GgpuRange range = {
    .initial = initial,
    .maximum = maximum,
    .slider_maximum = MIN (maximum, 200),
    .step = 1,
    .digits = digits,
    .in_pixels = TRUE,
  };
  GgpuRange following = ggpu_range_following (range);

  (digits ? ggpu_declare_double : ggpu_declare_int) (klass, &x, &range);
  (digits ? ggpu_declare_double : ggpu_declare_int) (klass, &y, &following);
}

static void
declare_shape (gpointer klass, gboolean has_custom)
{
  GEnumValue values[] = {
    { GGPU_SHAPE_SQUARE, N_ ("Square"), "square" },
    { GGPU_SHAPE_DISC, N_ ("Disc"), "disc" },
    { GGPU_SHAPE_DIAMOND, N_ ("Diamond"), "diamond" },
    { GGPU_SHAPE_CUSTOM, N_ ("Custom"), "custom" },
    { 0 },
  };
  GgpuControl shape = {
    .name = "shape",
    .label = _ ("Shape"),
    .tooltip = _ ("The shape of the window around each pixel"),
  };

  if (!has_custom)
    values[GGPU_SHAPE_CUSTOM] = (GEnumValue){ 0 };
  ggpu_declare_enum (klass, &shape, has_custom ? "GgpuShape" : "GgpuPlainShape", values);
}

void
ggpu_declare_plain_window (gpointer klass, double maximum)
{
  declare_shape (klass, FALSE);
  ggpu_declare_radii (klass, 2, maximum, 2, NULL);
}

GgpuWindow
ggpu_plain_window_read (GgpuOperation *operation)
{
  return (GgpuWindow){
    .shape = ggpu_operation_enum (operation, "shape"),
    .radius = ggpu_operation_double (operation, "radius"),
    .radius_y = ggpu_operation_double (operation, "radius-y"),
    .anchor_x = -1,
    .anchor_y = -1,
  };
}

void
ggpu_declare_window (gpointer klass)
{
  GgpuControl footprint = {
    .name = "footprint",
    .label = _ ("Footprint"),
    .tooltip = _ ("Rows of numbers; those that are not 0 make up the window"),
    .visible = "shape {custom}",
  };

  declare_shape (klass, TRUE);
  ggpu_declare_radii (klass, 2, 2000, 2, "! shape {custom}");

  /* One line, because GIMP 3 would leave the heading of a hidden text box in the dialog. */
  ggpu_declare_text (klass, &footprint, GGPU_TEXT_LINE, "0 1 0; 1 1 1; 0 1 0");
  ggpu_declare_error (klass);
  ggpu_declare_anchor (klass, footprint.visible);
}

gboolean
ggpu_window_read (GgpuOperation *operation, GgpuWindow *window, GError **error)
{
  *window = ggpu_plain_window_read (operation);
  if (window->shape != GGPU_SHAPE_CUSTOM)
    return TRUE;

  window->anchor_x = ggpu_operation_int (operation, "anchor-x");
  window->anchor_y = ggpu_operation_int (operation, "anchor-y");
  window->footprint = ggpu_matrix_read (operation, "footprint", error);
  return window->footprint != NULL;
}

void
ggpu_window_clear (GgpuWindow *window)
{
  if (window->footprint)
    ggpu_matrix_unref ((GgpuMatrix *)window->footprint);
  window->footprint = NULL;
}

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
ggpu_declare_response (gpointer klass, gboolean is_derivative)
{
  GgpuControl scale = {
    .name = "scale",
    .label = _ ("Scale"),
    .tooltip = _ ("Multiplies the result"),
  };
  GgpuControl absolute = {
    .name = "absolute",
    .label = _ ("Absolute value"),
    .tooltip = _ ("Makes negative results positive, before the offset is added"),
  };
  GgpuControl delta = {
    .name = "delta",
    .label = _ ("Offset"),
    .tooltip = _ ("Is added to the result; 0.5 turns zero into middle gray"),
  };
  GgpuRange scale_range = unbounded_range (1, 10);
  GgpuRange delta_range = unbounded_range (0, 1);

  ggpu_declare_double (klass, &scale, &scale_range);
  ggpu_declare_double (klass, &delta, &delta_range);
  if (is_derivative)
    ggpu_declare_boolean (klass, &absolute);
}

GgpuResponse
ggpu_response_read (GgpuOperation *operation)
{
  return (GgpuResponse){
    .scale = ggpu_operation_double (operation, "scale"),
    .delta = ggpu_operation_double (operation, "delta"),
    .absolute
    = ggpu_operation_has (operation, "absolute") && ggpu_operation_boolean (operation, "absolute"),
  };
}

void
ggpu_declare_ksize (gpointer klass, int initial, const char *visible)
{
  GgpuControl ksize = {
    .name = "ksize",
    .label = _ ("Kernel size"),
    .tooltip = _ ("An odd number of pixels. A larger kernel is smoother and much stronger"),
    .visible = visible,
  };
  GgpuRange range = {
    .initial = initial,
    .minimum = 1,
    .maximum = 31,
    .slider_minimum = 1,
    .slider_maximum = 31,
    .step = 2,
  };

  ggpu_declare_int (klass, &ksize, &range);
  ggpu_declare_error (klass);
}

GgpuMatrix *
ggpu_matrix_read (GgpuOperation *operation, const char *property, GError **error)
{
  GgpuMatrix *matrix
      = ggpu_kernel_from_text (ggpu_operation_string (operation, property), -1, error);

  if (!matrix)
    g_prefix_error (error, "%s: ", property);
  return matrix;
}
