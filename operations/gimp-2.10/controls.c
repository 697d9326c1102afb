#include "gimp-2.10/controls.h"

#include "filters/condition.h"

#include <gegl-plugin.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

/* A slider runs from 0 to 1; this maps it to a property's values. */
typedef struct
{
  double minimum;
  double maximum;
  double gamma;
  double step;
} Slider;

static Slider
slider_from_pspec (GParamSpec *pspec)
{
  if (GEGL_IS_PARAM_SPEC_INT (pspec))
    {
      const GeglParamSpecInt *whole = GEGL_PARAM_SPEC_INT (pspec);
      return (Slider){ whole->ui_minimum, whole->ui_maximum, whole->ui_gamma,
                       whole->ui_step_small };
    }

  const GeglParamSpecDouble *real = GEGL_PARAM_SPEC_DOUBLE (pspec);
  return (Slider){ real->ui_minimum, real->ui_maximum, real->ui_gamma, real->ui_step_small };
}

static gboolean
slider_position (GBinding *binding, const GValue *number, GValue *position, gpointer pspec)
{
  Slider slider = slider_from_pspec (pspec);
  double part = (g_value_get_double (number) - slider.minimum) / (slider.maximum - slider.minimum);

  g_value_set_double (position, pow (CLAMP (part, 0, 1), 1 / slider.gamma));
  return TRUE;
}

static gboolean
slider_number (GBinding *binding, const GValue *position, GValue *number, gpointer pspec)
{
  Slider slider = slider_from_pspec (pspec);
  double span
      = pow (g_value_get_double (position), slider.gamma) * (slider.maximum - slider.minimum);

  g_value_set_double (number, slider.minimum + round (span / slider.step) * slider.step);
  return TRUE;
}

static GtkWidget *
pair_new (GtkWidget *wide, GtkWidget *narrow)
{
  GtkWidget *box = gtk_hbox_new (FALSE, 6);

  gtk_box_pack_start (GTK_BOX (box), wide, TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (box), narrow, FALSE, FALSE, 0);
  return box;
}

static GtkWidget *
number_new (GObject *operation, GParamSpec *pspec)
{
  double step = slider_from_pspec (pspec).step;
  int digits = GEGL_IS_PARAM_SPEC_DOUBLE (pspec) ? GEGL_PARAM_SPEC_DOUBLE (pspec)->ui_digits : 0;
  GtkWidget *spin = gimp_prop_spin_button_new (operation, pspec->name, step, 10 * step, digits);
  GtkWidget *scale = gtk_hscale_new_with_range (0, 1, 0.01);

  gtk_entry_set_width_chars (GTK_ENTRY (spin), 7);
  gtk_scale_set_draw_value (GTK_SCALE (scale), FALSE);
  gtk_range_set_round_digits (GTK_RANGE (scale), -1);
  gtk_widget_set_size_request (scale, 160, -1);
  gtk_widget_set_can_focus (scale, FALSE);
  g_object_bind_property_full (gtk_spin_button_get_adjustment (GTK_SPIN_BUTTON (spin)), "value",
                               gtk_range_get_adjustment (GTK_RANGE (scale)), "value",
                               G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE, slider_position,
                               slider_number, pspec, NULL);
  return pair_new (scale, spin);
}

static gboolean
color_to_button (GBinding *binding, const GValue *color, GValue *button, gpointer data)
{
  GimpRGB rgb;

  gegl_color_get_pixel (g_value_get_object (color), babl_format ("R'G'B'A double"), &rgb);
  g_value_set_boxed (button, &rgb);
  return TRUE;
}

static gboolean
color_from_button (GBinding *binding, const GValue *button, GValue *color, gpointer data)
{
  g_value_take_object (color, gegl_color_new (NULL));
  gegl_color_set_pixel (g_value_get_object (color), babl_format ("R'G'B'A double"),
                        g_value_get_boxed (button));
  return TRUE;
}

static GtkWidget *
color_new (GObject *operation, GParamSpec *pspec)
{
  GtkWidget *button = gimp_color_button_new (g_param_spec_get_nick (pspec), 64, 18, &(GimpRGB){ 0 },
                                             GIMP_COLOR_AREA_SMALL_CHECKS);

  gimp_color_button_set_update (GIMP_COLOR_BUTTON (button), TRUE);
  g_object_bind_property_full (operation, pspec->name, button, "color",
                               G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE, color_to_button,
                               color_from_button, NULL, NULL);
  return button;
}

static GtkWidget *
lines_new (GObject *operation, GParamSpec *pspec)
{
  GtkTextBuffer *text = gimp_prop_text_buffer_new (operation, pspec->name, -1);
  GtkWidget *window = gtk_scrolled_window_new (NULL, NULL);

  gtk_scrolled_window_set_policy (GTK_SCROLLED_WINDOW (window), GTK_POLICY_AUTOMATIC,
                                  GTK_POLICY_AUTOMATIC);
  gtk_scrolled_window_set_shadow_type (GTK_SCROLLED_WINDOW (window), GTK_SHADOW_IN);
  gtk_widget_set_size_request (window, -1, 100);
  gtk_container_add (GTK_CONTAINER (window), gtk_text_view_new_with_buffer (text));
  g_object_unref (text);
  return window;
}

static void
path_browse (GtkWidget *button, GtkEntry *entry)
{
  GtkWidget *chooser = gtk_file_chooser_dialog_new (
      g_object_get_data (G_OBJECT (button), "title"), GTK_WINDOW (gtk_widget_get_toplevel (button)),
      GTK_FILE_CHOOSER_ACTION_OPEN, GTK_STOCK_CANCEL, GTK_RESPONSE_CANCEL, GTK_STOCK_OPEN,
      GTK_RESPONSE_OK, NULL);

  if (gtk_dialog_run (GTK_DIALOG (chooser)) == GTK_RESPONSE_OK)
    {
      g_autofree char *path = gtk_file_chooser_get_filename (GTK_FILE_CHOOSER (chooser));
      gtk_entry_set_text (entry, path ? path : "");
    }
  gtk_widget_destroy (chooser);
}

static GtkWidget *
path_new (GObject *operation, GParamSpec *pspec)
{
  GtkWidget *entry = gimp_prop_entry_new (operation, pspec->name, -1);
  GtkWidget *button = gtk_button_new_with_label ("...");

  g_object_set_data (G_OBJECT (button), "title", (gpointer)g_param_spec_get_nick (pspec));
  g_signal_connect (button, "clicked", G_CALLBACK (path_browse), entry);
  return pair_new (entry, button);
}

static gboolean
key_is (GParamSpec *pspec, const char *key, const char *value)
{
  return g_strcmp0 (gegl_param_spec_get_property_key (pspec, key), value) == 0;
}

static GtkWidget *
editor_new (GObject *operation, GParamSpec *pspec)
{
  switch (G_TYPE_FUNDAMENTAL (pspec->value_type))
    {
    case G_TYPE_DOUBLE:
    case G_TYPE_INT:
      return number_new (operation, pspec);
    case G_TYPE_BOOLEAN:
      return gimp_prop_check_button_new (operation, pspec->name, g_param_spec_get_nick (pspec));
    case G_TYPE_ENUM:
      return gimp_prop_enum_combo_box_new (operation, pspec->name, 0, 0);
    case G_TYPE_STRING:
      if (key_is (pspec, "multiline", "true"))
        return lines_new (operation, pspec);
      if (key_is (pspec, "role", "path"))
        return path_new (operation, pspec);
      return gimp_prop_entry_new (operation, pspec->name, -1);
    default:
      return color_new (operation, pspec);
    }
}

static const char *
condition_read (gconstpointer data, const char *name, gboolean *is_on)
{
  GObject *operation = (GObject *)data;
  GParamSpec *pspec = g_object_class_find_property (G_OBJECT_GET_CLASS (operation), name);
  int value = 0;

  g_object_get (operation, name, &value, NULL);
  *is_on = value;
  return G_IS_PARAM_SPEC_ENUM (pspec)
             ? g_enum_get_value (G_PARAM_SPEC_ENUM (pspec)->enum_class, value)->value_nick
             : NULL;
}

static void
row_update (GObject *operation, GParamSpec *changed, GtkWidget *row)
{
  const char *condition = g_object_get_data (G_OBJECT (row), "condition");

  gtk_widget_set_visible (row, !condition
                                   || ggpu_condition_holds (condition, condition_read, operation));
}

GtkWidget *
ggpu_control_labelled (const char *label, GtkWidget *widget, GtkSizeGroup *labels)
{
  GtkWidget *row = gtk_hbox_new (FALSE, 12);
  GtkWidget *text = gtk_label_new (label);

  gtk_misc_set_alignment (GTK_MISC (text), 0, GTK_IS_SCROLLED_WINDOW (widget) ? 0 : 0.5);
  gtk_size_group_add_widget (labels, text);
  gtk_box_pack_start (GTK_BOX (row), text, FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (row), widget, TRUE, TRUE, 0);
  gtk_widget_show_all (row);
  return row;
}

GtkWidget *
ggpu_control_new (GObject *operation, GParamSpec *pspec, GtkSizeGroup *labels)
{
  const char *label = G_IS_PARAM_SPEC_BOOLEAN (pspec) ? "" : g_param_spec_get_nick (pspec);
  GtkWidget *row = ggpu_control_labelled (label, editor_new (operation, pspec), labels);

  gtk_widget_set_tooltip_text (row, g_param_spec_get_blurb (pspec));
  gtk_widget_set_no_show_all (row, TRUE);
  g_object_set_data (G_OBJECT (row), "condition",
                     (gpointer)gegl_param_spec_get_property_key (pspec, "visible"));
  g_signal_connect_object (operation, "notify", G_CALLBACK (row_update), row, 0);
  row_update (operation, NULL, row);
  return row;
}
