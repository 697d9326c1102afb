/* GIMP 2.10 ignores an operation's menu keys. This plug-in gives each of our operations a menu
 * entry, a dialog and a procedure, all made from what GEGL says of it. */
#include "gegl/translations.h"
#include "gimp-2.10/arguments.h"
#include "gimp-2.10/dialog.h"

#include <libgimp/gimp.h>

static const char procedure_prefix[] = "plug-in-";
static const char operation_prefix[] = "ocl:";

enum
{
  PARAM_RUN_MODE,
  PARAM_IMAGE,
  PARAM_DRAWABLE,
  PARAM_SETTINGS,
  PARAM_AUX,
};

static const GimpParamDef parameters[] = {
  { GIMP_PDB_INT32, "run-mode",
    "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }" },
  { GIMP_PDB_IMAGE, "image", "The image" },
  { GIMP_PDB_DRAWABLE, "drawable", "The layer, mask or channel to filter" },
  { GIMP_PDB_STRING, "settings", "Words of the form NAME=VALUE, quoted as in a shell" },
  { GIMP_PDB_DRAWABLE, "aux", "The second input" },
};

static gboolean
operation_has_aux (const char *operation)
{
  GeglNode *node = gegl_node_new_child (NULL, "operation", operation, NULL);
  gboolean has_aux = gegl_node_has_pad (node, "aux");

  g_object_unref (node);
  return has_aux;
}

static void
procedure_install (const char *operation)
{
  g_autofree char *name
      = g_strconcat (procedure_prefix, operation + strlen (operation_prefix), NULL);
  g_autofree char *help = ggpu_arguments_describe (operation);

  gimp_install_procedure (name, gegl_operation_get_key (operation, "description"), help, "gegl-gpu",
                          "LGPL-3.0-or-later", "",
                          gegl_operation_get_key (operation, "gimp:menu-label"), "*", GIMP_PLUGIN,
                          PARAM_AUX + operation_has_aux (operation), 0, parameters, NULL);
  gimp_plugin_menu_register (name, gegl_operation_get_key (operation, "gimp:menu-path"));
}

/* At each start, not in the query whose answer GIMP keeps: the module or the language may change.
 */
static void
init (void)
{
  guint n_operations = 0;

  gegl_init (NULL, NULL);

  g_autofree char **operations = gegl_list_operations (&n_operations);
  for (guint i = 0; i < n_operations; i++)
    if (g_str_has_prefix (operations[i], "ocl:gpu-"))
      procedure_install (operations[i]);
}

/* GIMP keeps these for the session: the second input's ID, a space, and the settings. */
static void
settings_remember (const char *procedure, GgpuGraph *graph)
{
  g_autofree char *settings = ggpu_arguments_print (graph->filter);
  g_autofree char *data = g_strdup_printf ("%d %s", graph->aux_drawable, settings);

  gimp_set_data (procedure, data, strlen (data) + 1);
}

static void
settings_recall (const char *procedure, GgpuGraph *graph)
{
  g_autofree char *data = g_malloc0 (gimp_get_data_size (procedure) + 1);
  char *settings = NULL;

  if (!gimp_get_data (procedure, data))
    return;
  ggpu_graph_set_aux (graph, (gint32)g_ascii_strtoll (data, &settings, 10));
  ggpu_arguments_parse (graph->filter, settings, NULL);
}

static GimpPDBStatusType
procedure_run (const char *procedure, int n_params, const GimpParam *params, GError **error)
{
  g_autofree char *operation
      = g_strconcat (operation_prefix, procedure + strlen (procedure_prefix), NULL);
  GimpRunMode mode = params[PARAM_RUN_MODE].data.d_int32;

  if (!gegl_has_operation (operation)
      || n_params <= (mode == GIMP_RUN_NONINTERACTIVE ? PARAM_SETTINGS : PARAM_DRAWABLE))
    return GIMP_PDB_CALLING_ERROR;

  g_autoptr (GgpuGraph) graph = ggpu_graph_new (operation, params[PARAM_DRAWABLE].data.d_drawable);
  if (mode != GIMP_RUN_NONINTERACTIVE)
    settings_recall (procedure, graph);
  else if (!ggpu_arguments_parse (graph->filter, params[PARAM_SETTINGS].data.d_string, error))
    return GIMP_PDB_CALLING_ERROR;
  else if (n_params > PARAM_AUX)
    ggpu_graph_set_aux (graph, params[PARAM_AUX].data.d_drawable);

  if (mode == GIMP_RUN_INTERACTIVE && !ggpu_dialog_run (graph))
    return GIMP_PDB_CANCEL;
  if (!ggpu_graph_apply (graph, error))
    return GIMP_PDB_EXECUTION_ERROR;

  settings_remember (procedure, graph);
  if (mode != GIMP_RUN_NONINTERACTIVE)
    gimp_displays_flush ();
  return GIMP_PDB_SUCCESS;
}

static void
run (const char *procedure, int n_params, const GimpParam *params, int *n_results,
     GimpParam **results)
{
  static GimpParam values[] = { { .type = GIMP_PDB_STATUS }, { .type = GIMP_PDB_STRING } };
  static GError *error;

  gegl_init (NULL, NULL);
  ggpu_translations_bind ();
  values[0].data.d_status = procedure_run (procedure, n_params, params, &error);
  values[1].data.d_string = error ? error->message : NULL;
  *n_results = error ? 2 : 1;
  *results = values;
}

const GimpPlugInInfo PLUG_IN_INFO = { .init_proc = init, .run_proc = run };

MAIN ()
