/* Kernels' arguments. */
#include "cl/batch.h"

#include <string.h>

GgpuArg
ggpu_arg_bytes (gconstpointer value, gsize size)
{
  GgpuArg arg = { .size = size };

  g_assert (size <= sizeof arg.bytes);
  memcpy (arg.bytes, value, size);
  return arg;
}

GgpuArg
ggpu_arg_large (GBytes *value)
{
  return (GgpuArg){ .size = g_bytes_get_size (value), .large = g_bytes_get_data (value, NULL) };
}

GgpuArg
ggpu_arg_int (int value)
{
  return ggpu_arg_bytes (&value, sizeof value);
}

GgpuArg
ggpu_arg_int2 (int x, int y)
{
  return ggpu_arg_bytes ((int[]){ x, y }, sizeof (cl_int2));
}

GgpuArg
ggpu_arg_int4 (int x, int y, int z, int w)
{
  return ggpu_arg_bytes ((int[]){ x, y, z, w }, sizeof (cl_int4));
}

GgpuArg
ggpu_arg_reals (const double *values, int count, gboolean as_double)
{
  float floats[16];

  if (as_double)
    return ggpu_arg_bytes (values, count * sizeof (double));
  g_assert (count <= (int)G_N_ELEMENTS (floats));
  for (int i = 0; i < count; i++)
    floats[i] = (float)values[i];
  return ggpu_arg_bytes (floats, count * sizeof (float));
}

GgpuArg
ggpu_arg_real (double value, gboolean as_double)
{
  return ggpu_arg_reals (&value, 1, as_double);
}

GgpuArg
ggpu_arg_memory (const GgpuMemory *memory)
{
  cl_mem handle = memory ? memory->handle : NULL;

  return ggpu_arg_bytes (&handle, sizeof (cl_mem));
}

GgpuArg
ggpu_arg_local (gsize size)
{
  return (GgpuArg){ .size = size, .is_local = TRUE };
}
