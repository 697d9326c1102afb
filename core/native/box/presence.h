/* An integer key has no spare value for what an extreme leaves out. Where that leaves a window in
 * doubt, a second minimum, over one byte for each pixel, tells what the window held. */
#pragma once

#include "native/method.h"

#define ggpu_presence_read GGPU_ISA (ggpu_presence_read)
#define ggpu_presence_settle GGPU_ISA (ggpu_presence_settle)

void ggpu_presence_read (const GgpuTask *task, int x, int y, int n, void *presence);

/* Gives the centre's value to the channels whose window was empty. */
void ggpu_presence_settle (const GgpuTask *task, int x, int y, int n, const void *presence);
