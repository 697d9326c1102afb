/* What the tests of users' kernels as operations share. */
#pragma once

#include "support/support.h"

/* Writes a file into the folder that GEGL_GPU_KERNEL_PATH names. */
void kernel_file_write (const char *name, const char *text);

/* Fails unless `node` hands `input` on, with one warning that holds `text` and the same in its
 * "error" property. */
void assert_node_refuses (GeglNode *node, const GgpuTestImage *input, const char *text);

/* The same for a chain. */
void assert_refused (const char *chain, const char *text);

GgpuTestImage *picture_new (const char *format, GgpuTestContent content);

/* Before GEGL starts. */
void declared_files_write (void);

void add_declared_tests (void);
void add_pixel_tests (void);
void add_aux_tests (void);
void add_file_tests (void);
void add_trust_tests (const char *program);

/* The other end of a test that needs a process of its own. */
void trust_run_child (void);
