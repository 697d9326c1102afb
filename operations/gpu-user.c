/* gpu-user-NAME: a filter for each kernel file in the trusted folders that declares one. */
#include "clij/declaration.h"
#include "clij/dialect/folders.h"
#include "gpu-kernel.h"
#include "util/error.h"

/* It lives for ever. */
typedef struct
{
  GgpuDescription description;
  char *file;
  GgpuDeclaration *declaration; /* As it was at the start; NULL if it was bad. */
} UserFilter;

static GgpuDeclaration *
declaration_load (const char *file, GError **error)
{
  g_autoptr (GgpuScript) script = ggpu_folders_load (file, error);

  return script ? ggpu_declaration_read (script, error) : NULL;
}

static void
declare (GgpuSettings *settings)
{
  const GgpuDeclaration *declaration = ((const UserFilter *)settings->data)->declaration;

  for (guint i = 0; declaration && i < declaration->controls->len; i++)
    ggpu_settings_add (settings, &g_array_index (declaration->controls, GgpuControl, i).property);
  ggpu_declare_alpha (settings);
  ggpu_declare_precision (settings);
}

/* From the file as it is now, so that its author needs a restart only for the dialog. */
static GgpuPlan *
plan (const GgpuCommon *common, const GgpuSettings *settings, GError **error)
{
  const UserFilter *filter = settings->data;
  g_autoptr (GError) cause = NULL;
  g_autoptr (GgpuDeclaration) declaration = declaration_load (filter->file, &cause);

  if (cause)
    g_propagate_error (error, g_steal_pointer (&cause));
  else if (!declaration)
    ggpu_fail (error, _ ("%s has no @filter any more"), filter->file);
  else if (declaration->n_inputs != 1 + filter->description.has_aux)
    ggpu_fail (error, _ ("The inputs of %s have changed. Start the program again"), filter->file);
  else
    return ggpu_declaration_plan (declaration, filter->file, common, settings, error);
  return NULL;
}

static char *
stamp (const GgpuSettings *settings)
{
  return ggpu_folders_stamp (((const UserFilter *)settings->data)->file);
}

/* A file with a bad declaration gets its operation too. Its dialog is where the author looks for
 * the error, and a picture that uses the filter still opens with it. */
static GgpuDescription *
description_new (const char *name, const char *file, GgpuDeclaration *declaration)
{
  UserFilter *filter = g_new (UserFilter, 1);

  filter->file = g_strdup (file);
  filter->declaration = declaration;
  filter->description = (GgpuDescription){
    .name = g_strdup (name),
    .title = declaration ? declaration->title : filter->file,
    .description = declaration && declaration->description
                       ? declaration->description
                       : N_ ("Runs an OpenCL kernel of your own on each channel"),
    .categories = "generic",
    .has_aux = declaration && declaration->n_inputs > 1,
    .declare = declare,
    .plan = plan,
    .stamp = stamp,
    .data = filter,
  };
  return &filter->description;
}

static gpointer
list_new (gpointer unused)
{
  GPtrArray *list = g_ptr_array_new ();
  g_auto (GStrv) files = ggpu_folders_list (ggpu_text_may_declare);
  g_autoptr (GHashTable) by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  g_ptr_array_add (list, (gpointer)&ggpu_filter_kernel);
  g_ptr_array_add (list, (gpointer)&ggpu_filter_kernel2);
  for (char **file = files; *file; file++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (GgpuDeclaration) declaration = declaration_load (*file, &error);
      g_autofree char *name = ggpu_declared_name (*file);
      const char *rival = g_hash_table_lookup (by_name, name);

      if (!declaration && !error)
        continue;
      if (rival)
        g_printerr (_ ("gegl-gpu: %s and %s would both be gpu-%s. Rename the second\n"), rival,
                    *file, name);
      else
        {
          g_ptr_array_add (list, description_new (name, *file, g_steal_pointer (&declaration)));
          g_hash_table_insert (by_name, g_steal_pointer (&name), *file);
        }
    }
  g_ptr_array_add (list, NULL);
  return g_ptr_array_free (list, FALSE);
}

const GgpuDescription *const *
ggpu_user_filters (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, list_new, NULL);
}
