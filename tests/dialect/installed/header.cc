// The header's initialisers and its linkage, from C++.
#include <gegl-gpu.h>

int
main ()
{
  const float numbers[4] = {};
  const GeglGpuArg args[] = {
    GEGL_GPU_ARG_SCALAR ("a", GEGL_GPU_TYPE_FLOAT, numbers),
    GEGL_GPU_ARG_VECTOR ("b", GEGL_GPU_TYPE_FLOAT, 4, numbers),
    GEGL_GPU_ARG_MATRIX ("c", GEGL_GPU_TYPE_FLOAT, 2, 2, numbers),
    GEGL_GPU_ARG_TEXT ("d", "1"),
    GEGL_GPU_ARG_BYTES ("e", numbers, sizeof numbers),
    GEGL_GPU_ARG_IMAGE ("f", nullptr),
    GEGL_GPU_ARG_SAMPLER ("g", GEGL_GPU_SAMPLER_ZERO | GEGL_GPU_SAMPLER_LINEAR),
    GEGL_GPU_ARG_LOCAL ("h", 16),
  };
  g_autoptr (GeglGpuDevice) device = gegl_gpu_device_open (nullptr, nullptr);

  return device && args[7].size == 16 ? 0 : 1;
}
