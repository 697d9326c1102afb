/* What the tests share. They see the product as a user does, through GEGL, and link none of it. */
#pragma once

#include "support/formats.h"
#include "support/graph.h"
#include "support/image.h"
#include "support/log.h"

/* Starts GTest, GEGL and the log. From here on an unexpected warning ends the test. Unless
 * GEGL_GPU_STAGING is set, transfers are staged as for a card, though PoCL shares the host's
 * memory. */
void ggpu_test_init (int *argc, char ***argv);

/* The commonest kind of row. */
typedef struct
{
  const char *name;
  const char *filter;
} GgpuTestFilter;

/* Adds a test for each element of an array of structs that start with a `name`. */
#define ggpu_test_add_rows(prefix, rows, function) \
  ggpu_test_add_array (prefix, rows, G_N_ELEMENTS (rows), sizeof *(rows), function)
void ggpu_test_add_array (const char *prefix, gconstpointer rows, gsize n_rows, gsize row_size,
                          GTestDataFunc function);

/* Runs the tests and shuts GEGL down. Returns the exit status. */
int ggpu_test_main (void);

/* For programs that are no GTest. */
void ggpu_test_exit_gegl (void);

/* A path in a folder of this process's own, which goes when the tests end. */
char *ggpu_test_scratch_path (const char *name);

/* Gives the product an empty cache folder in that one. Call it before ggpu_test_init(). */
void ggpu_test_use_own_cache (void);

/* Whether GEGL_GPU_TEST_SMALL asks for the few tiny cases that an OpenCL simulator can bear. */
gboolean ggpu_test_is_small (void);
