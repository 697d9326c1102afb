/* The jobs that act out an editing session, by their field `editing`:
 *   dab     paints 20×20 pixels under the live chain `runs` times, and asks for the area that each
 *           affects; `ms` is the median. With `uncached`, the node's cache policy is "never".
 *   chunks  asks for `runs` chunks of 256×256 in a row; `ms` is the longest.
 *   keep    filters the input `runs` times with a tile cache of 256 MiB, and keeps a column of each
 *           result; `resident` is the MiB then, and `left` those still held once all is freed. */
#pragma once

#include "job.h"

#include <gegl.h>

void bench_session_run (BenchJob *job, GeglBuffer *input, GString *reply);
