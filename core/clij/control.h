/* Reads the text of an @slider or @switch tag: "radius label=Radius min=0 max=10 default=4". */
#pragma once

#include "clij/declaration.h"

/* The control's strings are put in `strings`. */
gboolean ggpu_control_read (GgpuControl *control, gboolean is_switch, const char *text,
                            const GgpuSignature *kernel, GStringChunk *strings, GError **error);
