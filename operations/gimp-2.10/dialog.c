#include "gimp-2.10/dialog.h"

#include "gimp-2.10/arguments.h"
#include "gimp-2.10/controls.h"

#include <glib/gi18n-lib.h>
#include <libgimp/gimp.h>
#include <libgimp/gimpui.h>

enum
{
  RESPONSE_RESET = 1,
  MESSAGE_WIDTH = 300,
  COLUMN_WIDTH = MESSAGE_WIDTH + 60, /* At least. A message and its icon must not widen it. */
};

static guint8 *
pixels_get (GeglBuffer *buffer, const GeglRectangle *rect, const char *encoding)
{
  const Babl *format = babl_format (encoding);
  guint8 *pixels
      = g_malloc_n ((gsize)rect->width * rect->height, babl_format_get_bytes_per_pixel (format));

  gegl_buffer_get (buffer, rect, 1, format, pixels, GEGL_AUTO_ROWSTRIDE, GEGL_ABYSS_NONE);
  return pixels;
}

/* How far each pixel of a drawable's rectangle is selected. */
static guint8 *
selection_get (gint32 drawable, GeglRectangle rect)
{
  gint32 image = gimp_item_get_image (drawable);
  gsize size = (gsize)rect.width * rect.height;
  int x, y;

  if (gimp_selection_is_empty (image))
    return memset (g_malloc (size), 255, size);

  gimp_drawable_offsets (drawable, &x, &y);
  rect.x += x;
  rect.y += y;

  GeglBuffer *selection = gimp_drawable_get_buffer (gimp_image_get_selection (image));
  guint8 *mask = pixels_get (selection, &rect, "Y u8");
  g_object_unref (selection);
  return mask;
}

static void
preview_draw (GimpPreview *preview, GgpuGraph *graph)
{
  GeglRectangle rect;

  gimp_preview_get_position (preview, &rect.x, &rect.y);
  gimp_preview_get_size (preview, &rect.width, &rect.height);

  /* In the drawable's format, so that it shows the rounding to a palette too. */
  GeglBuffer *result = gegl_buffer_new (&rect, gegl_buffer_get_format (graph->original));
  gegl_node_blit_buffer (graph->filter, result, &rect, 0, GEGL_ABYSS_NONE);

  g_autofree guint8 *before = pixels_get (graph->original, &rect, "R'G'B'A u8");
  g_autofree guint8 *after = pixels_get (result, &rect, "R'G'B'A u8");
  g_autofree guint8 *mask = selection_get (graph->drawable, rect);
  gimp_preview_area_mask (GIMP_PREVIEW_AREA (gimp_preview_get_area (preview)), 0, 0, rect.width,
                          rect.height, GIMP_RGBA_IMAGE, before, 4 * rect.width, after,
                          4 * rect.width, mask, rect.width);
  g_object_unref (result);
}

static GtkWidget *
preview_new (GgpuGraph *graph)
{
  GtkWidget *preview = gimp_drawable_preview_new_from_drawable_id (graph->drawable);

  g_signal_connect (preview, "invalidated", G_CALLBACK (preview_draw), graph);
  g_signal_connect_object (graph->filter, "invalidated", G_CALLBACK (gimp_preview_invalidate),
                           preview, G_CONNECT_SWAPPED);
  return preview;
}

static void
aux_choose (GimpIntComboBox *combo, GgpuGraph *graph)
{
  int drawable = -1;

  gimp_int_combo_box_get_active (combo, &drawable);
  ggpu_graph_set_aux (graph, drawable);
}

static GtkWidget *
aux_new (GgpuGraph *graph, GtkSizeGroup *labels)
{
  GtkWidget *combo = gimp_drawable_combo_box_new (NULL, NULL);

  gimp_int_combo_box_connect (GIMP_INT_COMBO_BOX (combo),
                              graph->aux_drawable < 0 ? graph->drawable : graph->aux_drawable,
                              G_CALLBACK (aux_choose), graph);
  aux_choose (GIMP_INT_COMBO_BOX (combo), graph);
  return ggpu_control_labelled (_ ("Second picture"), combo, labels);
}

/* Shows the property `name`, an error or a hint, in a width that its text doesn't change. */
static void
message_pack (GtkBox *column, GObject *operation, const char *name, const char *icon)
{
  g_autofree char *flag = g_strconcat ("has-", name, NULL);
  GtkWidget *box = gtk_hbox_new (FALSE, 12);
  GtkWidget *label
      = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "selectable",
                      TRUE, "xalign", 0.0, "width-request", MESSAGE_WIDTH, NULL);

  gtk_box_pack_start (GTK_BOX (box), gtk_image_new_from_icon_name (icon, GTK_ICON_SIZE_DIALOG),
                      FALSE, FALSE, 0);
  gtk_box_pack_start (GTK_BOX (box), label, TRUE, TRUE, 0);
  gtk_box_pack_start (column, box, FALSE, FALSE, 6);
  gtk_widget_show_all (box);
  gtk_widget_set_no_show_all (box, TRUE);
  g_object_bind_property (operation, name, label, "label", G_BINDING_SYNC_CREATE);
  g_object_bind_property (operation, flag, box, "visible", G_BINDING_SYNC_CREATE);
}

static void
controls_pack (GtkBox *column, GgpuGraph *graph)
{
  GObject *operation = G_OBJECT (gegl_node_get_gegl_operation (graph->filter));
  g_autofree GParamSpec **settings = ggpu_arguments_list (gegl_node_get_operation (graph->filter));
  GtkSizeGroup *labels = gtk_size_group_new (GTK_SIZE_GROUP_HORIZONTAL);

  if (graph->aux)
    gtk_box_pack_start (column, aux_new (graph, labels), FALSE, FALSE, 0);
  for (GParamSpec **pspec = settings; *pspec; pspec++)
    gtk_box_pack_start (column, ggpu_control_new (operation, *pspec, labels), FALSE, FALSE, 0);
  message_pack (column, operation, "error", GIMP_ICON_DIALOG_WARNING);
  if (g_object_class_find_property (G_OBJECT_GET_CLASS (operation), "has-hint"))
    message_pack (column, operation, "hint", GIMP_ICON_DIALOG_INFORMATION);
  gtk_box_pack_start (column, g_object_new (GTK_TYPE_HBOX, "width-request", COLUMN_WIDTH, NULL),
                      FALSE, FALSE, 0);
  g_object_unref (labels);
}

gboolean
ggpu_dialog_run (GgpuGraph *graph)
{
  gimp_ui_init ("gegl-gpu", FALSE);

  GtkWidget *dialog
      = gimp_dialog_new (gegl_operation_get_key (gegl_node_get_operation (graph->filter), "title"),
                         "gegl-gpu", NULL, 0, NULL, NULL, _ ("_Reset"), RESPONSE_RESET,
                         _ ("_Cancel"), GTK_RESPONSE_CANCEL, _ ("_OK"), GTK_RESPONSE_OK, NULL);
  GtkWidget *content = g_object_new (GTK_TYPE_HBOX, "spacing", 12, "border-width", 12, NULL);
  GtkWidget *column = gtk_vbox_new (FALSE, 6);
  int response;

  gimp_window_set_transient (GTK_WINDOW (dialog));
  gtk_container_add (GTK_CONTAINER (gtk_dialog_get_content_area (GTK_DIALOG (dialog))), content);
  if (!gegl_rectangle_is_empty (&graph->bounds))
    gtk_box_pack_start (GTK_BOX (content), preview_new (graph), TRUE, TRUE, 0);
  gtk_box_pack_start (GTK_BOX (content), column, FALSE, FALSE, 0);
  controls_pack (GTK_BOX (column), graph);
  g_object_bind_property (gegl_node_get_gegl_operation (graph->filter), "has-error",
                          gtk_dialog_get_widget_for_response (GTK_DIALOG (dialog), GTK_RESPONSE_OK),
                          "sensitive", G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
  gtk_widget_show_all (content);

  while ((response = gimp_dialog_run (GIMP_DIALOG (dialog))) == RESPONSE_RESET)
    ggpu_arguments_reset (graph->filter);
  gtk_widget_destroy (dialog);
  return response == GTK_RESPONSE_OK;
}
