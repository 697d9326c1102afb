/* Queues, memory, samplers, programs and kernels. */
#include "state.h"

#include <string.h>

/* Put before a source, this makes each use of a double an error. */
static const char no_doubles[] = "#undef cl_khr_fp64\n"
                                 "#define double no_doubles\n"
                                 "#define double2 no_doubles\n"
                                 "#define double3 no_doubles\n"
                                 "#define double4 no_doubles\n"
                                 "#define double8 no_doubles\n"
                                 "#define double16 no_doubles\n";

cl_command_queue
clCreateCommandQueue (cl_context context, cl_device_id device,
                      cl_command_queue_properties properties, cl_int *result)
{
  if (status_refuses (call_begin (CALL_CreateCommandQueue), result))
    return NULL;
  return object_add (real.CreateCommandQueue (context, device, properties, result), &(Object){ 0 });
}

cl_mem
clCreateBuffer (cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *result)
{
  gboolean too_large = traits & TRAIT_SMALL && size > SMALL_ALLOCATION;
  gboolean is_staging
      = flags & CL_MEM_ALLOC_HOST_PTR && g_strcmp0 (g_getenv ("GEGL_GPU_STAGING"), "1") == 0;

  if (status_refuses (call_begin (CALL_CreateBuffer), result)
      || status_refuses (too_large ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS, result))
    return NULL;
  return object_add (real.CreateBuffer (context, flags, size, host, result),
                     &(Object){ .bytes = is_staging ? 0 : size });
}

cl_mem
clCreateSubBuffer (cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                   const void *region, cl_int *result)
{
  if (status_refuses (call_begin (CALL_CreateSubBuffer), result))
    return NULL;
  return object_add (real.CreateSubBuffer (buffer, flags, type, region, result), &(Object){ 0 });
}

cl_int
clGetSupportedImageFormats (cl_context context, cl_mem_flags flags, cl_mem_object_type type,
                            cl_uint room, cl_image_format *formats, cl_uint *count)
{
  FORWARD (GetSupportedImageFormats, context, flags, type, room, formats, count);
}

/* What a call that needs image support gives. */
static cl_int
image_call_begin (LayerCall call)
{
  cl_int status = call_begin (call);

  return status == CL_SUCCESS && traits & TRAIT_SMALL ? CL_INVALID_OPERATION : status;
}

cl_mem
clCreateImage (cl_context context, cl_mem_flags flags, const cl_image_format *format,
               const cl_image_desc *desc, void *host, cl_int *result)
{
  if (status_refuses (image_call_begin (CALL_CreateImage), result))
    return NULL;
  return object_add (real.CreateImage (context, flags, format, desc, host, result), &(Object){ 0 });
}

cl_sampler
clCreateSampler (cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                 cl_filter_mode filter, cl_int *result)
{
  if (status_refuses (image_call_begin (CALL_CreateSampler), result))
    return NULL;
  return object_add (real.CreateSampler (context, normalized, addressing, filter, result),
                     &(Object){ 0 });
}

cl_program
clCreateProgramWithSource (cl_context context, cl_uint count, const char **strings,
                           const size_t *lengths, cl_int *result)
{
  g_autoptr (GString) source = g_string_new (traits & TRAIT_SMALL ? no_doubles : "");

  if (status_refuses (call_begin (CALL_CreateProgramWithSource), result))
    return NULL;
  for (cl_uint i = 0; i < count; i++)
    g_string_append_len (source, strings[i], lengths && lengths[i] ? (gssize)lengths[i] : -1);

  Object object = { 0 };
  const char *text = record_source (&object, source->str);

  return object_add (real.CreateProgramWithSource (context, 1, &text, NULL, result), &object);
}

cl_program
clCreateProgramWithBinary (cl_context context, cl_uint n_devices, const cl_device_id *devices,
                           const size_t *lengths, const unsigned char **binaries, cl_int *statuses,
                           cl_int *result)
{
  if (status_refuses (call_begin (CALL_CreateProgramWithBinary), result)
      || status_refuses (traits & TRAIT_FORGETFUL ? CL_INVALID_BINARY : CL_SUCCESS, result))
    return NULL;
  return object_add (real.CreateProgramWithBinary (context, n_devices, devices, lengths, binaries,
                                                   statuses, result),
                     &(Object){ 0 });
}

cl_int
clBuildProgram (cl_program program, cl_uint n_devices, const cl_device_id *devices,
                const char *options, void (*notify) (cl_program, void *), void *data)
{
  record_options (program, options);
  FORWARD (BuildProgram, program, n_devices, devices, options, notify, data);
}

cl_int
clGetProgramInfo (cl_program program, cl_program_info what, size_t size, void *value,
                  size_t *size_out)
{
  FORWARD (GetProgramInfo, program, what, size, value, size_out);
}

cl_int
clGetProgramBuildInfo (cl_program program, cl_device_id device, cl_program_build_info what,
                       size_t size, void *value, size_t *size_out)
{
  FORWARD (GetProgramBuildInfo, program, device, what, size, value, size_out);
}

cl_kernel
clCreateKernel (cl_program program, const char *name, cl_int *result)
{
  if (status_refuses (call_begin (CALL_CreateKernel), result))
    return NULL;

  Object object = { 0 };
  const char *real_name = record_kernel (&object, program, name);

  return object_add (real.CreateKernel (program, real_name, result), &object);
}

cl_int
clGetKernelInfo (cl_kernel kernel, cl_kernel_info what, size_t size, void *value, size_t *size_out)
{
  FORWARD (GetKernelInfo, kernel, what, size, value, size_out);
}

cl_int
clGetKernelWorkGroupInfo (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                          size_t size, void *value, size_t *size_out)
{
  cl_int status = call_begin (CALL_GetKernelWorkGroupInfo);

  if (status != CL_SUCCESS)
    return status;
  if (what == CL_KERNEL_WORK_GROUP_SIZE && traits & TRAIT_SMALL)
    return info_answer (&(size_t){ SMALL_GROUP }, sizeof (size_t), size, value, size_out);
  return real.GetKernelWorkGroupInfo (kernel, device, what, size, value, size_out);
}

cl_int
clSetKernelArg (cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  if (object_get (kernel).is_stand_in)
    return CL_SUCCESS;
  FORWARD (SetKernelArg, kernel, index, size, value);
}

cl_int
clRetainEvent (cl_event event)
{
  cl_int status = call_begin (CALL_RetainEvent);

  if (status != CL_SUCCESS)
    return status;
  object_retain (event);
  return real.RetainEvent (event);
}

/* A release that "fails" still releases: the caller could do nothing about it. */
#define DEFINE_RELEASE(name, type)            \
  cl_int cl##name (type handle)               \
  {                                           \
    cl_int status = call_begin (CALL_##name); \
                                              \
    object_release (handle);                  \
    real.name (handle);                       \
    return status;                            \
  }

DEFINE_RELEASE (ReleaseEvent, cl_event)
DEFINE_RELEASE (ReleaseKernel, cl_kernel)
DEFINE_RELEASE (ReleaseProgram, cl_program)
DEFINE_RELEASE (ReleaseSampler, cl_sampler)
DEFINE_RELEASE (ReleaseMemObject, cl_mem)
DEFINE_RELEASE (ReleaseCommandQueue, cl_command_queue)
DEFINE_RELEASE (ReleaseContext, cl_context)
