/* GEGL's two entry points. */
#include "base/translations.h"
#include "operations.h"

static const struct
{
  const char *type_name;
  void (*declare) (GgpuFilterClass *klass);
} filters[] = {
  { "GgpuOpBoxblur", ggpu_boxblur_declare },   { "GgpuOpFilter2d", ggpu_filter2d_declare },
  { "GgpuOpGaussian", ggpu_gaussian_declare }, { "GgpuOpLaplacian", ggpu_laplacian_declare },
  { "GgpuOpMax", ggpu_max_declare },           { "GgpuOpMedian", ggpu_median_declare },
  { "GgpuOpMin", ggpu_min_declare },           { "GgpuOpMorphology", ggpu_morphology_declare },
  { "GgpuOpSobel", ggpu_sobel_declare },
};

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
  for (gsize i = 0; i < G_N_ELEMENTS (filters); i++)
    g_type_register_static_simple (GGPU_TYPE_FILTER, filters[i].type_name, sizeof (GgpuFilterClass),
                                   (GClassInitFunc)(GCallback)filters[i].declare,
                                   sizeof (GgpuFilter), NULL, 0);
  ggpu_kernel_operation_register ("GgpuOpKernel", ggpu_kernel_declare);
  ggpu_kernel_operation_register ("GgpuOpKernel2", ggpu_kernel2_declare);
  return TRUE;
}
