/* GEGL's two entry points. */
#include "gegl/filter.h"
#include "gegl/register.h"
#include "gegl/translations.h"

G_MODULE_EXPORT const GeglModuleInfo *
gegl_module_query (GTypeModule *module)
{
  static const GeglModuleInfo info = { GEGL_MODULE_ABI_VERSION };

  return &info;
}

/* The module is never unloaded (-z nodelete), so its types are static. */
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
