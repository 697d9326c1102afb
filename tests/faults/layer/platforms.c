/* Platforms, devices and contexts: where the layer pretends to be another machine. */
#include "state.h"

#include <string.h>

/* Each serves as the handle of a made-up platform, and of its one device. */
static char mute_platform, mute_device, lame;

#define ANSWER(type, ...) \
  info_answer ((type[]){ __VA_ARGS__ }, sizeof ((type[]){ __VA_ARGS__ }), size, value, size_out)
#define ANSWER_TEXT(text) info_answer (text, sizeof (text), size, value, size_out)

static gboolean
is_made_up (gconstpointer handle)
{
  return handle == &mute_platform || handle == &mute_device || handle == &lame;
}

/* The real one that answers for a made-up one. */
static cl_platform_id
real_platform (void)
{
  cl_platform_id platform = NULL;

  real.GetPlatformIDs (1, &platform, NULL);
  return platform;
}

static cl_device_id
real_device (void)
{
  cl_device_id device = NULL;

  real.GetDeviceIDs (real_platform (), CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  return device;
}

gboolean
device_is_boastful (cl_device_id device)
{
  return traits & TRAIT_BOASTFUL && device == real_device ();
}

cl_int
clGetPlatformIDs (cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
  cl_platform_id all[16];
  cl_uint n_made_up = 0, n_real = 0;
  cl_int status = call_begin (CALL_GetPlatformIDs);

  if (traits & TRAIT_BROKEN)
    {
      all[n_made_up++] = (cl_platform_id)&mute_platform;
      all[n_made_up++] = (cl_platform_id)&mute_device;
    }
  if (traits & TRAIT_LAME)
    all[n_made_up++] = (cl_platform_id)&lame;
  if (status == CL_SUCCESS)
    status = real.GetPlatformIDs (G_N_ELEMENTS (all) - n_made_up, all + n_made_up, &n_real);
  if (status != CL_SUCCESS)
    return status;

  cl_uint count = MIN (n_made_up + n_real, G_N_ELEMENTS (all));

  for (cl_uint i = 0; platforms && i < MIN (count, num_entries); i++)
    platforms[i] = all[i];
  if (num_platforms)
    *num_platforms = count;
  return CL_SUCCESS;
}

cl_int
clGetPlatformInfo (cl_platform_id platform, cl_platform_info what, size_t size, void *value,
                   size_t *size_out)
{
  cl_int status = call_begin (CALL_GetPlatformInfo);

  if (status != CL_SUCCESS)
    return status;
  if (what == CL_PLATFORM_NAME && is_made_up (platform))
    return ANSWER_TEXT ("Broken platform");
  if (what == CL_PLATFORM_NAME && traits & TRAIT_RENAMED)
    return ANSWER_TEXT ("Test layer");
  return real.GetPlatformInfo (is_made_up (platform) ? real_platform () : platform, what, size,
                               value, size_out);
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                cl_device_id *devices, cl_uint *num_devices)
{
  cl_int status = call_begin (CALL_GetDeviceIDs);

  if (status != CL_SUCCESS)
    return status;
  if (!is_made_up (platform))
    return real.GetDeviceIDs (platform, device_type, num_entries, devices, num_devices);
  if ((gpointer)platform == &mute_platform)
    return CL_OUT_OF_HOST_MEMORY;
  if (devices)
    devices[0] = (cl_device_id)platform;
  if (num_devices)
    *num_devices = 1;
  return CL_SUCCESS;
}

static cl_int
small_device_answer (cl_device_id device, cl_device_info what, size_t size, void *value,
                     size_t *size_out)
{
  switch (what)
    {
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return ANSWER (size_t, SMALL_GROUP);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return ANSWER (size_t, SMALL_GROUP, SMALL_GROUP, SMALL_GROUP);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return ANSWER (cl_ulong, SMALL_LOCAL_MEMORY);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE:
      return ANSWER (cl_ulong, SMALL_CONSTANT_MEMORY);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
      return ANSWER (cl_ulong, SMALL_ALLOCATION);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return ANSWER (cl_device_fp_config, 0);
    case CL_DEVICE_IMAGE_SUPPORT:
      return ANSWER (cl_bool, CL_FALSE);
    case CL_DEVICE_EXTENSIONS:
      return ANSWER_TEXT ("cl_khr_byte_addressable_store");
    default:
      return real.GetDeviceInfo (device, what, size, value, size_out);
    }
}

typedef struct
{
  LayerTraits trait;
  cl_uint id;
  const char *name;
  size_t most_group;
  cl_ulong local_memory;
  size_t most_parameters;
  gboolean has_doubles;
} Vendor;

/* AMD's takes as many bytes of arguments as Rusticl allows; ROCm allows 1024. */
static const Vendor vendors[] = {
  { TRAIT_AMD, 0x1002, "Advanced Micro Devices, Inc.", 256, 64 << 10, 4096, TRUE },
  { TRAIT_INTEL, 0x8086, "Intel(R) Corporation", 512, 64 << 10, 2048, FALSE },
  { TRAIT_NVIDIA, 0x10de, "NVIDIA Corporation", 1024, 48 << 10, 4352, TRUE },
};

static const Vendor *
vendor_find (void)
{
  for (gsize i = 0; i < G_N_ELEMENTS (vendors); i++)
    if (traits & vendors[i].trait)
      return &vendors[i];
  return NULL;
}

static cl_int
vendor_answer (const Vendor *vendor, cl_device_id device, cl_device_info what, size_t size,
               void *value, size_t *size_out)
{
  switch (what)
    {
    case CL_DEVICE_VENDOR:
      return info_answer (vendor->name, strlen (vendor->name) + 1, size, value, size_out);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return ANSWER (size_t, vendor->most_group);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return ANSWER (cl_ulong, vendor->local_memory);
    case CL_DEVICE_MAX_PARAMETER_SIZE:
      return ANSWER (size_t, vendor->most_parameters);
    case CL_DEVICE_DOUBLE_FP_CONFIG:
      return ANSWER (cl_device_fp_config, vendor->has_doubles ? CL_FP_FMA : 0);
    default:
      return real.GetDeviceInfo (device, what, size, value, size_out);
    }
}

/* It outranks every real device. */
static cl_int
lame_device_answer (cl_device_info what, size_t size, void *value, size_t *size_out)
{
  switch (what)
    {
    case CL_DEVICE_NAME:
      return ANSWER_TEXT ("Lame GPU");
    case CL_DEVICE_TYPE:
      return ANSWER (cl_device_type, CL_DEVICE_TYPE_GPU);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return ANSWER (cl_uint, 100000);
    default:
      return real.GetDeviceInfo (real_device (), what, size, value, size_out);
    }
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info what, size_t size, void *value,
                 size_t *size_out)
{
  cl_int status = call_begin (CALL_GetDeviceInfo);
  const Vendor *vendor = vendor_find ();

  if (status != CL_SUCCESS)
    return status;
  if ((gpointer)device == &mute_device)
    return CL_INVALID_DEVICE;
  if ((gpointer)device == &lame)
    return lame_device_answer (what, size, value, size_out);
  if (what == CL_DEVICE_TYPE)
    return ANSWER (cl_device_type, traits & TRAIT_GPU ? CL_DEVICE_TYPE_GPU
                                   : vendor           ? CL_DEVICE_TYPE_ACCELERATOR
                                                      : CL_DEVICE_TYPE_CPU);
  if (what == CL_DEVICE_VENDOR_ID)
    return ANSWER (cl_uint, vendor ? vendor->id : 0);
  if (what == CL_DEVICE_NAME && device_is_boastful (device))
    return ANSWER_TEXT ("Boastful GPU");
  if (what == CL_DEVICE_MAX_CLOCK_FREQUENCY && device_is_boastful (device))
    return ANSWER (cl_uint, 300000);
  if (what == CL_DEVICE_PROFILE && traits & TRAIT_EMBEDDED)
    return ANSWER_TEXT ("EMBEDDED_PROFILE");
  if (what == CL_DRIVER_VERSION && traits & TRAIT_UPDATED)
    return ANSWER_TEXT ("999.0");
  if ((what == CL_DEVICE_MAX_COMPUTE_UNITS || what == CL_DEVICE_MAX_CLOCK_FREQUENCY)
      && traits & TRAIT_SLOW)
    return ANSWER (cl_uint, 1);
  if (traits & TRAIT_SMALL)
    return small_device_answer (device, what, size, value, size_out);
  if (vendor)
    return vendor_answer (vendor, device, what, size, value, size_out);
  return real.GetDeviceInfo (device, what, size, value, size_out);
}

cl_context
clCreateContext (const cl_context_properties *properties, cl_uint num_devices,
                 const cl_device_id *devices,
                 void (*pfn_notify) (const char *, const void *, size_t, void *), void *user_data,
                 cl_int *errcode_ret)
{
  if (status_refuses (call_begin (CALL_CreateContext), errcode_ret)
      || status_refuses (is_made_up (devices[0]) ? CL_DEVICE_NOT_AVAILABLE : CL_SUCCESS,
                         errcode_ret))
    return NULL;
  return object_add (
      real.CreateContext (properties, num_devices, devices, pfn_notify, user_data, errcode_ret),
      &(Object){ 0 });
}
