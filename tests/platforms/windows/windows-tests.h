#pragma once

#include "support/support.h"

/* Each adds its file's tests. */
void add_gegl_program_tests (void);
void add_lifetime_tests (void);
void add_path_tests (void);
