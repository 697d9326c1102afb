/* Turns a description into a GEGL operation, with its keys, its properties and their controls. */
#pragma once

#include "filters/filters.h"

/* `base` is a subclass of GgpuOperation. `description` is static. */
void ggpu_operation_register (GType base, const GgpuDescription *description);
