/* Launches. */
#include "cl/batch.h"
#include "cl/speed.h"
#include "util/error.h"

/* A display's watchdog allows about two seconds. */
#define MOST_LAUNCH_SECONDS 0.25

static GgpuClKernel *
batch_kernel (GgpuBatch *batch, GgpuProgram *program, const char *name)
{
  return batch->error || !program ? NULL : ggpu_program_kernel (program, name, &batch->error);
}

gsize
ggpu_batch_most_group (GgpuBatch *batch, GgpuProgram *program, const char *kernel)
{
  const GgpuClKernel *found = batch_kernel (batch, program, kernel);

  if (batch->error)
    return 0;
  return MIN (found ? found->most_group : G_MAXSIZE, batch->device->most_group);
}

int
ggpu_batch_group_width (GgpuBatch *batch, GgpuProgram *program, const char *kernel, int wanted)
{
  gsize most = MIN (ggpu_batch_most_group (batch, program, kernel), batch->device->most_items[0]);

  while (wanted > 1 && (gsize)wanted > most)
    wanted /= 2;
  return wanted;
}

static void
group_fit (GgpuBatch *batch, const GgpuLaunch *launch, size_t group[2])
{
  gsize most = ggpu_batch_most_group (batch, launch->program, launch->kernel);

  for (int i = 0; i < 2; i++)
    group[i] = CLAMP (batch->device->most_items[i], 1, (gsize)launch->group[i]);
  while (group[0] * group[1] > MAX (most, 1))
    group[group[1] > 1] /= 2;
  if (launch->fixed_group ? group[0] * group[1] != (gsize)launch->group[0] * launch->group[1]
                          : group[0] % 8 != 0 && launch->group[0] % 8 == 0)
    ggpu_batch_fail (batch, GGPU_ERROR_UNSUPPORTED, "its work-groups are too small");
}

static size_t
round_up (size_t value, size_t step)
{
  return (value + step - 1) / step * step;
}

static size_t
slice_height (const GgpuDevice *device, const GgpuLaunch *launch, size_t group_height)
{
  double speed = ggpu_speed_of_kernels (device);
  double rows = MOST_LAUNCH_SECONDS * speed / (MAX (launch->cost, 1) * launch->items[0]);

  return round_up ((size_t)CLAMP (rows, 1, launch->items[1]), group_height);
}

static void
kernel_enqueue (GgpuBatch *batch, cl_kernel kernel, const GgpuLaunch *launch, const size_t group[2])
{
  size_t height = round_up (launch->items[1], group[1]);
  size_t slice = slice_height (batch->device, launch, group[1]);

  for (size_t y = 0; y < height && !batch->error; y += slice)
    {
      size_t offset[] = { 0, y };
      size_t items[] = { round_up (launch->items[0], group[0]), MIN (slice, height - y) };
      cl_event event;
      cl_int status = ggpu_cl.EnqueueNDRangeKernel (batch->queue, kernel, 2, y > 0 ? offset : NULL,
                                                    items, group, 0, NULL, &event);

      if (ggpu_cl_check (status, "clEnqueueNDRangeKernel", &batch->error))
        g_ptr_array_add (batch->events, event);
      if (slice < height)
        ggpu_cl_check (ggpu_cl.Flush (batch->queue), "clFlush", &batch->error);
    }
}

void
ggpu_batch_launch (GgpuBatch *batch, const GgpuLaunch *launch)
{
  GgpuClKernel *kernel = batch_kernel (batch, launch->program, launch->kernel);
  size_t group[2];

  group_fit (batch, launch, group);

  /* A driver may run on after a failed command, and a kernel would then follow indices that were
   * never written. A GPU reports that; on the processor it would crash the host. */
  if (batch->device->kind == GGPU_DEVICE_CPU)
    ggpu_batch_wait (batch);
  if (!kernel || !ggpu_batch_is_live (batch) || launch->items[0] <= 0 || launch->items[1] <= 0)
    return;
  g_mutex_lock (&kernel->mutex);
  for (int i = 0, place = 0; i < launch->n_args && !batch->error; i++)
    {
      const GgpuArg *arg = &launch->args[i];
      gconstpointer value = arg->large ? arg->large : arg->bytes;

      if (!arg->is_absent)
        ggpu_cl_check (
            ggpu_cl.SetKernelArg (kernel->handle, place++, arg->size, arg->is_local ? NULL : value),
            "clSetKernelArg", &batch->error);
    }
  kernel_enqueue (batch, kernel->handle, launch, group);
  g_mutex_unlock (&kernel->mutex);
}
