/* The parts of the kernel reader's test programs. */
#pragma once

#include "matrix-io/kernel-reader.h"

void add_file_tests (void);
void add_npy_tests (void);
void add_round_trip_tests (void);

/* Both take the matrix and the error. `kernel` and `cause` are as in a Form. */
void assert_kernel (GgpuMatrix *matrix, GError **error, const char *kernel, double tolerance);
void assert_refusal (GgpuMatrix *matrix, GError **error, const char *cause);

/* A path in a folder that goes when the test ends. With `bytes`, the file is written. */
const char *scratch_file (const char *name, const void *bytes, gssize length);
