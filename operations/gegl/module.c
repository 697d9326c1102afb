/* The entry points of GModule and GEGL. */
#include "gegl/filter.h"
#include "gegl/register.h"
#include "gegl/translations.h"

/* The module is never unloaded: its types are static, and its threads and tiles outlive its use. */
G_MODULE_EXPORT const char *
g_module_check_init (GModule *module)
{
  g_module_make_resident (module);
  return NULL;
}

G_MODULE_EXPORT const GeglModuleInfo *
gegl_module_query (GTypeModule *module)
{
  static const GeglModuleInfo info = { GEGL_MODULE_ABI_VERSION };

  return &info;
}

G_MODULE_EXPORT gboolean
gegl_module_register (GTypeModule *module)
{
  /* GEGL may call again, or find a second copy of the module. */
  if (g_type_from_name ("GgpuOperation"))
    return TRUE;

  ggpu_translations_bind ();
  for (const GgpuDescription *const *filter = ggpu_filters; *filter; filter++)
    ggpu_operation_register (GGPU_TYPE_FILTER, *filter);
  for (const GgpuDescription *const *filter = ggpu_user_filters (); *filter; filter++)
    ggpu_operation_register (GGPU_TYPE_FILTER, *filter);
  return TRUE;
}
