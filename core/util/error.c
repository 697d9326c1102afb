#include "util/error.h"

GQuark
ggpu_error_quark (void)
{
  return g_quark_from_static_string ("gegl-gpu-error");
}
