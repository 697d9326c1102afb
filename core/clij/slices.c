#include "clij/slices.h"

#include "clij/dialect/work-size.h"
#include "clij/objects/kernel.h"

#include <string.h>

#define SLICE_SECONDS 0.1

enum
{
  LEAST_ITEMS_PER_UNIT = 512, /* Fewer would leave the device idle, and end no sooner. */
  MOST_ITEMS = 2 << 20,       /* Later rows may cost more than the ones that were timed. */
  MOST_GROWTH = 8,
  MOST_GROUP = 256,
  MOST_GROUP_HEIGHT = 16, /* A slice is at least one group high. */
};

void
ggpu_slices_prepare (GeglGpuKernel *kernel, int output)
{
  /* Even from a kernel that wouldn't notice: PoCL compiles again for a launch with no offset. */
  kernel->hides_slices = TRUE;

  /* With a guard the launch can be rounded up to whole groups, unless the kernel would notice. */
  if (kernel->script->generation != GGPU_GENERATION_NONE && !kernel->script->sees_launch)
    kernel->guard = kernel->names[output];
}

/* Sets the size of the whole launch and of its groups, which all slices share. */
static gboolean
slices_fit (const GgpuSlices *slices, GeglGpuLaunch *launch, GError **error)
{
  GeglGpuKernel *kernel = slices->kernel;
  const GeglGpuKernelInfo *info = ggpu_kernel_compile (kernel, slices->forms, error);
  if (!info)
    return FALSE;

  GgpuGroupLimits limits
      = { .max_size = info->max_group_size, .multiple = info->preferred_multiple };

  memcpy (limits.max_sides, kernel->device->info->max_group_sides, sizeof limits.max_sides);
  memcpy (limits.compiled, info->compiled_group_size, sizeof limits.compiled);
  *launch = (GeglGpuLaunch){ sizeof *launch, { slices->width, slices->height } };
  launch->fit = kernel->guard || limits.compiled[0] ? GEGL_GPU_FIT_ROUND : GEGL_GPU_FIT_BEST;

  /* One group size for all pictures where that can be, since some drivers compile for each. */
  if (launch->fit == GEGL_GPU_FIT_BEST)
    {
      limits.max_size = MIN (limits.max_size, MOST_GROUP);
      limits.max_sides[1] = MIN (limits.max_sides[1], MOST_GROUP_HEIGHT);
    }
  else if (!limits.compiled[0] && limits.max_size >= 128 && limits.max_sides[1] >= 4)
    memcpy (launch->local, (gsize[]){ 32, 4, 1 }, sizeof launch->local);
  if (!ggpu_work_size_fit (launch, &limits, error))
    return FALSE;

  launch->fit = GEGL_GPU_FIT_EXACT;
  launch->offset[2] = launch->global[1];
  return TRUE;
}

gboolean
ggpu_slices_launch (GgpuSlices *slices, const GArray *args, GError **error)
{
  GeglGpuDevice *device = slices->kernel->device;
  const double least = MAX (device->info->compute_units, 1) * LEAST_ITEMS_PER_UNIT;
  GeglGpuLaunch launch;

  if (!slices_fit (slices, &launch, error)
      || (slices->items < MOST_ITEMS && !ggpu_queue_finish (device, error)))
    return FALSE;

  for (const gsize height = launch.global[1]; launch.offset[1] < height;
       launch.offset[1] += launch.global[1])
    {
      const double items = MAX (slices->items, least);
      const gsize groups = (gsize)(items / (double)(launch.global[0] * launch.local[1]));
      const gint64 start = g_get_monotonic_time ();

      launch.global[1] = MIN (MAX (groups, 1) * launch.local[1], height - launch.offset[1]);

      g_autoptr (GeglGpuEvent) event = gegl_gpu_kernel_launch (
          slices->kernel, &launch, (const GeglGpuArg *)args->data, (int)args->len, error);
      if (!event)
        return FALSE;

      /* A kernel that has earned the largest slices is spared the waits. */
      if (items >= MOST_ITEMS)
        continue;
      if (!ggpu_queue_finish (device, error))
        return FALSE;

      const double seconds = (double)(g_get_monotonic_time () - start + 1) / G_TIME_SPAN_SECOND;
      const double affordable
          = (double)(launch.global[0] * launch.global[1]) * SLICE_SECONDS / seconds;

      slices->items = MIN (affordable, MIN (items * MOST_GROWTH, MOST_ITEMS));
    }
  return TRUE;
}
