/* Commands and their events. */
#include "state.h"

/* What every command has. */
#define WAIT_PARAMETERS cl_uint n_waited, const cl_event *waited, cl_event *event
#define WAITS n_waited, waited, event

#define RECT_PARAMETERS                                                                            \
  const size_t *origin, const size_t *host_origin, const size_t *region, size_t row, size_t slice, \
      size_t host_row, size_t host_slice
#define RECT origin, host_origin, region, row, slice, host_row, host_slice

static cl_int
command_end (cl_int status, cl_int outcome, const cl_event *event)
{
  if (status == CL_SUCCESS && event)
    object_add (*event, &(Object){ .is_event = TRUE, .outcome = outcome });
  return status;
}

/* Queues a command that does nothing, and ends with `outcome`. */
static cl_int
command_skip (cl_int outcome, cl_command_queue queue, WAIT_PARAMETERS)
{
  return command_end (real.EnqueueMarkerWithWaitList (queue, WAITS), outcome, event);
}

static cl_int
events_outcome (cl_uint count, const cl_event *events)
{
  for (cl_uint i = 0; i < count; i++)
    if (object_get (events[i]).outcome != CL_SUCCESS)
      return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
  return CL_SUCCESS;
}

/* Takes the real function's arguments after the queue. */
#define ENQUEUE(name, blocking, ...)                                                    \
  cl_int refusal = call_begin (CALL_##name);                                            \
  cl_int outcome = refusal != CL_SUCCESS ? refusal : events_outcome (n_waited, waited); \
  if (outcome == CL_SUCCESS)                                                            \
    return command_end (real.name (queue, __VA_ARGS__), CL_SUCCESS, event);             \
  if ((blocking) || (refusal != CL_SUCCESS && !fault_is_late ()))                       \
    return outcome;                                                                     \
  return command_skip (outcome, queue, WAITS)

void *
clEnqueueMapBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                    size_t offset, size_t size, WAIT_PARAMETERS, cl_int *result)
{
  if (status_refuses (call_begin (CALL_EnqueueMapBuffer), result))
    return NULL;

  void *data = real.EnqueueMapBuffer (queue, buffer, blocking, flags, offset, size, WAITS, result);

  command_end (data ? CL_SUCCESS : CL_MAP_FAILURE, CL_SUCCESS, event);
  return data;
}

cl_int
clEnqueueUnmapMemObject (cl_command_queue queue, cl_mem buffer, void *data, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueUnmapMemObject, FALSE, buffer, data, WAITS);
}

cl_int
clEnqueueWriteBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                      size_t size, const void *data, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueWriteBuffer, blocking, buffer, blocking, offset, size, data, WAITS);
}

cl_int
clEnqueueWriteBufferRect (cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECT_PARAMETERS,
                          const void *data, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueWriteBufferRect, blocking, buffer, blocking, RECT, data, WAITS);
}

cl_int
clEnqueueFillBuffer (cl_command_queue queue, cl_mem buffer, const void *pattern,
                     size_t pattern_size, size_t offset, size_t size, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueFillBuffer, FALSE, buffer, pattern, pattern_size, offset, size, WAITS);
}

cl_int
clEnqueueCopyBufferRect (cl_command_queue queue, cl_mem from, cl_mem to, RECT_PARAMETERS,
                         WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueCopyBufferRect, FALSE, from, to, RECT, WAITS);
}

cl_int
clEnqueueCopyBufferToImage (cl_command_queue queue, cl_mem buffer, cl_mem image, size_t offset,
                            const size_t *origin, const size_t *region, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueCopyBufferToImage, FALSE, buffer, image, offset, origin, region, WAITS);
}

cl_int
clEnqueueCopyImageToBuffer (cl_command_queue queue, cl_mem image, cl_mem buffer,
                            const size_t *origin, const size_t *region, size_t offset,
                            WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueCopyImageToBuffer, FALSE, image, buffer, origin, region, offset, WAITS);
}

cl_int
clEnqueueMarkerWithWaitList (cl_command_queue queue, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueMarkerWithWaitList, FALSE, WAITS);
}

cl_int
clEnqueueBarrierWithWaitList (cl_command_queue queue, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueBarrierWithWaitList, FALSE, WAITS);
}

static cl_int
buffer_read (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t size,
             void *data, WAIT_PARAMETERS)
{
  ENQUEUE (EnqueueReadBuffer, blocking, buffer, blocking, offset, size, data, WAITS);
}

cl_int
clEnqueueReadBuffer (cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                     size_t size, void *data, WAIT_PARAMETERS)
{
  gboolean inexact = (traits & TRAIT_INEXACT) != 0;
  cl_int status = buffer_read (queue, buffer, blocking || inexact, offset, size, data, WAITS);

  if (inexact)
    *(guint8 *)data ^= 1;
  return status;
}

/* NULL unless the device is paced. */
static const char *
pace_get (void)
{
  const char *pace = g_getenv ("GEGL_GPU_TEST_PACE");

  return pace && *pace ? pace : NULL;
}

/* The device does one thing at a time. */
static void
device_work (double seconds)
{
  static GMutex mutex;

  g_mutex_lock (&mutex);
  g_usleep ((gulong)(seconds * G_USEC_PER_SEC));
  g_mutex_unlock (&mutex);
}

cl_int
clEnqueueReadBufferRect (cl_command_queue queue, cl_mem buffer, cl_bool blocking, RECT_PARAMETERS,
                         void *data, WAIT_PARAMETERS)
{
  const char *pace = pace_get ();

  if (pace)
    device_work (g_ascii_strtod (pace, NULL) * 1e-9 * (double)(region[0] * region[1]));
  if (traits & TRAIT_GARBLING)
    {
      cl_int status = real.EnqueueReadBufferRect (queue, buffer, CL_TRUE, RECT, data, WAITS);

      ((guint8 *)data)[3] ^= 0x10;
      return command_end (status, CL_SUCCESS, event);
    }
  ENQUEUE (EnqueueReadBufferRect, blocking, buffer, blocking, RECT, data, WAITS);
}

static cl_int
small_device_check_launch (cl_kernel kernel, cl_uint dimensions, const size_t *group)
{
  size_t items = 1;
  cl_ulong local_memory = 0;

  for (cl_uint i = 0; group && i < dimensions; i++)
    items *= group[i];
  real.GetKernelWorkGroupInfo (kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_memory,
                               &local_memory, NULL);
  if (items > SMALL_GROUP)
    return CL_INVALID_WORK_GROUP_SIZE;
  return local_memory > SMALL_LOCAL_MEMORY ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

static gboolean
kernel_is_probe (cl_kernel kernel)
{
  char name[sizeof "probe"] = "";

  real.GetKernelInfo (kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
  return g_str_equal (name, "probe");
}

static gboolean
queue_is_boastful (cl_command_queue queue)
{
  cl_device_id device = NULL;

  clGetCommandQueueInfo (queue, CL_QUEUE_DEVICE, sizeof (cl_device_id), &device, NULL);
  return device_is_boastful (device);
}

cl_int
clEnqueueNDRangeKernel (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                        const size_t *offset, const size_t *items, const size_t *group,
                        WAIT_PARAMETERS)
{
  cl_int status
      = traits & TRAIT_SMALL ? small_device_check_launch (kernel, dimensions, group) : CL_SUCCESS;

  if (status != CL_SUCCESS)
    return status;
  if (offset)
    band_count ();
  record_launch (kernel, dimensions, items, group);
  if (queue_is_boastful (queue))
    device_work (0.1);
  if (traits & TRAIT_IDLE || object_get (kernel).is_stand_in
      || (pace_get () && !kernel_is_probe (kernel)))
    return command_skip (CL_SUCCESS, queue, WAITS);
  ENQUEUE (EnqueueNDRangeKernel, FALSE, kernel, dimensions, offset, items, group, WAITS);
}

cl_int
clFlush (cl_command_queue queue)
{
  FORWARD (Flush, queue);
}

cl_int
clFinish (cl_command_queue queue)
{
  FORWARD (Finish, queue);
}

cl_int
clWaitForEvents (cl_uint count, const cl_event *events)
{
  cl_int status = call_begin (CALL_WaitForEvents);

  if (status == CL_SUCCESS)
    status = real.WaitForEvents (count, events);
  return status == CL_SUCCESS ? events_outcome (count, events) : status;
}

cl_int
clGetEventInfo (cl_event event, cl_event_info what, size_t size, void *value, size_t *size_out)
{
  cl_int outcome = object_get (event).outcome;

  if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && outcome != CL_SUCCESS)
    return info_answer (&outcome, sizeof outcome, size, value, size_out);
  FORWARD (GetEventInfo, event, what, size, value, size_out);
}

cl_int
clGetEventProfilingInfo (cl_event event, cl_profiling_info what, size_t size, void *value,
                         size_t *size_out)
{
  FORWARD (GetEventProfilingInfo, event, what, size, value, size_out);
}
