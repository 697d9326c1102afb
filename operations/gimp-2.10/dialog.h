#pragma once

#include "gimp-2.10/graph.h"

/* Lets the user change the graph's settings, with a preview. FALSE if the user cancels. */
gboolean ggpu_dialog_run (GgpuGraph *graph);
