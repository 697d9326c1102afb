/* A context's own programs, each built once from its recipe. Thread-safe.
 *
 * A recipe is lines of definitions, and then names of files in kernels/ with spaces between them.
 */
#pragma once

#include "cl/context.h"
#include "cl/program.h"

/* For g_free(). */
char *ggpu_recipe_new (const char *definitions, const char *files);

GgpuPrograms *ggpu_programs_new (cl_context context, const GgpuDevice *device);
void ggpu_programs_free (GgpuPrograms *programs);

/* NULL unless it has been built. It lasts as long as `programs`. */
GgpuProgram *ggpu_programs_find (GgpuPrograms *programs, const char *recipe);

/* Builds those that are missing, side by side, and counts in `compiles` those that weren't in the
 * disk cache. */
gboolean ggpu_programs_build (GgpuPrograms *programs, char *const *recipes, int n_recipes,
                              int *compiles, GError **error);

/* Takes a recipe that nobody needs yet. The last one queued is built first. */
void ggpu_programs_queue (GgpuPrograms *programs, char *recipe);

/* Those that wait, or are being built from the queue. */
int ggpu_programs_count_queued (GgpuPrograms *programs);

/* Builds one from the queue, if there is any, once no other is being built. */
gboolean ggpu_programs_build_queued (GgpuPrograms *programs, int *compiles, GError **error);

/* Empties the queue, side by side. */
gboolean ggpu_programs_build_all_queued (GgpuPrograms *programs, int *compiles, GError **error);
