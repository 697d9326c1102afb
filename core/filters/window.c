#include "filters/window.h"

#include "util/error.h"

void
ggpu_declare_radii (GgpuSettings *settings, double initial, double maximum, int digits,
                    const char *visible)
{
  GgpuRange range = {
    .initial = initial,
    .maximum = maximum,
    .slider_maximum = MIN (maximum, 200),
    .step = 1,
    .digits = digits,
    .in_pixels = TRUE,
  };
  GgpuProperty x = {
    .name = "radius",
    .kind = digits ? GGPU_PROPERTY_DOUBLE : GGPU_PROPERTY_INT,
    .label = N_ ("Radius"),
    .tooltip = N_ ("How far the window reaches from its center, in pixels"),
    .visible = visible,
    .range = range,
  };
  GgpuProperty y = {
    .name = "radius-y",
    .kind = digits ? GGPU_PROPERTY_DOUBLE : GGPU_PROPERTY_INT,
    .label = N_ ("Vertical radius"),
    .tooltip = N_ ("How far the window reaches up and down, in pixels; -1 is as far as sideways"),
    .visible = visible,
    .range = ggpu_range_following (range),
  };

  ggpu_settings_add (settings, &x);
  ggpu_settings_add (settings, &y);
}

void
ggpu_declare_anchor (GgpuSettings *settings, const char *visible)
{
  /* Wider than any kernel, so that the planner refuses an anchor outside, and says why. */
  GgpuRange range = {
    .initial = -1,
    .minimum = -1,
    .maximum = G_MAXSHORT,
    .slider_minimum = -1,
    .slider_maximum = 15,
    .step = 1,
  };
  GgpuProperty x = {
    .name = "anchor-x",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Anchor column"),
    .tooltip = N_ ("The column that lies on the pixel being computed, from 0; -1 is the middle"),
    .visible = visible,
    .range = range,
    .is_advanced = TRUE,
  };
  GgpuProperty y = {
    .name = "anchor-y",
    .kind = GGPU_PROPERTY_INT,
    .label = N_ ("Anchor row"),
    .tooltip = N_ ("The row that lies on the pixel being computed, from 0; -1 is the middle"),
    .visible = visible,
    .range = range,
    .is_advanced = TRUE,
  };

  ggpu_settings_add (settings, &x);
  ggpu_settings_add (settings, &y);
}

gboolean
ggpu_anchor_read (const GgpuSettings *settings, const GgpuMatrix *matrix, int *anchor_x,
                  int *anchor_y, GError **error)
{
  int x = ggpu_settings_int (settings, "anchor-x");
  int y = ggpu_settings_int (settings, "anchor-y");
  gboolean x_inside = x < matrix->width;

  *anchor_x = x < 0 ? matrix->width / 2 : x;
  *anchor_y = y < 0 ? matrix->height / 2 : y;
  if (x_inside && y < matrix->height)
    return TRUE;

  g_autofree char *label = ggpu_settings_label (settings, x_inside ? "anchor-y" : "anchor-x");

  return ggpu_fail (error,
                    _ ("%s is %d, outside the %dx%d kernel; use 0 to %d, or -1 for the middle"),
                    label, x_inside ? y : x, matrix->width, matrix->height,
                    (x_inside ? matrix->height : matrix->width) - 1);
}

void
ggpu_declare_window_up_to (GgpuSettings *settings, int most_radius)
{
  static const GEnumValue shapes[] = {
    { GGPU_SHAPE_SQUARE, N_ ("Square"), "square" },
    { GGPU_SHAPE_DISC, N_ ("Disc"), "disc" },
    { GGPU_SHAPE_DIAMOND, N_ ("Diamond"), "diamond" },
    { GGPU_SHAPE_CUSTOM, N_ ("Custom"), "custom" },
    { 0 },
  };
  GgpuProperty shape = {
    .name = "shape",
    .kind = GGPU_PROPERTY_ENUM,
    .label = N_ ("Shape"),
    .tooltip = N_ ("The shape of the window around each pixel"),
    .choices = shapes,
    .type_name = "GgpuShape",
  };

  /* One line, because GIMP 3 would leave the heading of a hidden text box in the dialog. */
  GgpuProperty footprint = {
    .name = "footprint",
    .kind = GGPU_PROPERTY_MATRIX,
    .label = N_ ("Footprint"),
    .tooltip = N_ ("Rows of numbers; those that are not 0 make up the window"),
    .initial = "0 1 0; 1 1 1; 0 1 0",
    .visible = "shape {custom}",
  };

  ggpu_settings_add (settings, &shape);
  ggpu_declare_radii (settings, 2, most_radius, 2, "! shape {custom}");
  ggpu_settings_add (settings, &footprint);
  ggpu_declare_anchor (settings, footprint.visible);
}

void
ggpu_declare_window (GgpuSettings *settings)
{
  ggpu_declare_window_up_to (settings, GGPU_MOST_RADIUS);
}

static gboolean
footprint_check_size (const GgpuSettings *settings, const GgpuMatrix *footprint, GError **error)
{
  int most = 2 * (int)ggpu_settings_find (settings, "radius")->property.range.maximum + 1;

  return MAX (footprint->width, footprint->height) <= most
         || ggpu_fail (error, _ ("the footprint is %dx%d, but this filter takes at most %dx%d"),
                       footprint->width, footprint->height, most, most);
}

static GgpuShape *
footprint_read (const GgpuSettings *settings, GError **error)
{
  g_autoptr (GgpuMatrix) footprint = ggpu_settings_matrix (settings, "footprint", error);
  int anchor_x, anchor_y;

  if (!footprint || !footprint_check_size (settings, footprint, error)
      || !ggpu_anchor_read (settings, footprint, &anchor_x, &anchor_y, error))
    return NULL;

  GgpuShape *shape = ggpu_shape_new_from_matrix (footprint, anchor_x, anchor_y);

  if (!shape)
    ggpu_fail (error, _ ("the footprint needs at least one cell that is not 0"));
  return shape;
}

GgpuShape *
ggpu_window_read (const GgpuSettings *settings, GError **error)
{
  GgpuShapeKind kind = ggpu_settings_int (settings, "shape");

  if (kind == GGPU_SHAPE_CUSTOM)
    return footprint_read (settings, error);
  return ggpu_shape_new (kind, ggpu_settings_double (settings, "radius"),
                         ggpu_settings_following (settings, "radius-y", "radius"));
}
