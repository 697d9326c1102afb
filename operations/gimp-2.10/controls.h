/* Widgets for an operation's properties, chosen by their types and GEGL's keys. */
#pragma once

#include <gegl.h>
#include <gtk/gtk.h>

/* A row that follows the property both ways, and shows only while its "visible" key holds. */
GtkWidget *ggpu_control_new (GObject *operation, GParamSpec *pspec, GtkSizeGroup *labels);

/* A row of `widget` after a label. */
GtkWidget *ggpu_control_labelled (const char *label, GtkWidget *widget, GtkSizeGroup *labels);
