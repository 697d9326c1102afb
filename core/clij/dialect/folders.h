/* The trusted folders: the only places from which an operation takes a kernel, since the kernel's
 * name may come from someone else's XCF file. */
#pragma once

#include "clij/dialect/script.h"

/* The script called `name` in GEGL_GPU_KERNEL_PATH, in the user's folder or among our examples,
 * whichever has it first. Failures are GGPU_ERROR_SETTINGS. */
GgpuScript *ggpu_folders_load (const char *name, GError **error);

/* The names, sorted, of the files and examples with a text that `is_wanted`. */
GStrv ggpu_folders_list (gboolean (*is_wanted) (const char *text));

/* A cheap string that changes when the result of ggpu_folders_load() may have. */
char *ggpu_folders_stamp (const char *name);

/* Whether it is one of our examples, byte for byte. Those are safe for any arguments. */
gboolean ggpu_script_is_example (const GgpuScript *script);
