/* What the tests share. They see the product as a user does, through GEGL, and link none of it. */
#pragma once

#include "support/formats.h"
#include "support/graph.h"
#include "support/image.h"
#include "support/log.h"

/* Starts GTest, GEGL and the log. From here on an unexpected warning ends the test. */
void ggpu_test_init (int *argc, char ***argv);

/* Runs the tests and shuts GEGL down. Returns the exit status. */
int ggpu_test_main (void);

/* Whether GEGL_GPU_TEST_SMALL asks for the few tiny cases that an OpenCL simulator can bear. */
gboolean ggpu_test_is_small (void);
