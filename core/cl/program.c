#include "cl/program.h"

#include "cl/cache.h"
#include "util/error.h"

struct GgpuProgram
{
  cl_program handle;
  cl_device_id device;
  GMutex mutex;
  GHashTable *kernels; /* By name. */
  guint marks;
};

static char *
build_log (cl_program handle, cl_device_id device)
{
  size_t size = 0;

  ggpu_cl.GetProgramBuildInfo (handle, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);

  g_autofree char *log = g_malloc0 (size + 1);

  ggpu_cl.GetProgramBuildInfo (handle, device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return g_utf8_make_valid (g_strstrip (log), -1);
}

/* Takes `handle`, and returns it built or NULL. */
static cl_program
handle_build (cl_program handle, cl_device_id device, const char *options, GError **error)
{
  cl_int status = ggpu_cl.BuildProgram (handle, 1, &device, options, NULL, NULL);

  if (status == CL_BUILD_PROGRAM_FAILURE)
    {
      g_autofree char *log = build_log (handle, device);

      g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_BUILD,
                           *log ? log : "the compiler failed and left no log");
    }
  if (ggpu_cl_check (status, "clBuildProgram", error))
    return handle;
  ggpu_cl.ReleaseProgram (handle);
  return NULL;
}

static cl_program
handle_load (cl_context context, cl_device_id device, const char *key, const char *options)
{
  g_autoptr (GBytes) bytes = ggpu_cache_load (key);
  size_t size;
  cl_int status;

  if (!bytes)
    return NULL;

  const guint8 *binary = g_bytes_get_data (bytes, &size);
  cl_program handle
      = ggpu_cl.CreateProgramWithBinary (context, 1, &device, &size, &binary, NULL, &status);

  return status == CL_SUCCESS ? handle_build (handle, device, options, NULL) : NULL;
}

static void
handle_store (cl_program handle, const char *key)
{
  size_t size = 0;

  if (ggpu_cl.GetProgramInfo (handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL)
          != CL_SUCCESS
      || size == 0)
    return;

  g_autofree guint8 *binary = g_malloc (size);

  if (ggpu_cl.GetProgramInfo (handle, CL_PROGRAM_BINARIES, sizeof (guint8 *), &binary, NULL)
      == CL_SUCCESS)
    ggpu_cache_store (key, binary, size);
}

static cl_program
handle_compile (cl_context context, cl_device_id device, const char *source, const char *options,
                GError **error)
{
  cl_int status;
  cl_program handle = ggpu_cl.CreateProgramWithSource (context, 1, &source, NULL, &status);

  if (!ggpu_cl_check (status, "clCreateProgramWithSource", error))
    return NULL;
  return handle_build (handle, device, options, error);
}

static void
kernel_free (gpointer data)
{
  GgpuClKernel *kernel = data;

  ggpu_cl.ReleaseKernel (kernel->handle);
  g_mutex_clear (&kernel->mutex);
  g_free (kernel);
}

/* PoCL has a disk cache of its own, and makes machine code only for the kernels that run. Asking it
 * for a binary would compile them all. */
static gboolean
device_wants_cache (const GgpuDevice *device)
{
  return !ggpu_device_is_pocl (device);
}

GgpuProgram *
ggpu_program_new (cl_context context, const GgpuDevice *device, const char *source,
                  const char *options, gboolean *compiled, GError **error)
{
  g_autofree char *key
      = device_wants_cache (device) ? ggpu_cache_key (device, source, options) : NULL;
  cl_program handle = key ? handle_load (context, device->id, key, options) : NULL;

  *compiled = !handle;
  if (!handle)
    handle = handle_compile (context, device->id, source, options, error);
  if (!handle)
    return NULL;
  if (*compiled && key)
    handle_store (handle, key);

  GgpuProgram *program = g_new0 (GgpuProgram, 1);

  program->handle = handle;
  program->device = device->id;
  program->kernels = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, kernel_free);
  g_mutex_init (&program->mutex);
  return program;
}

void
ggpu_program_free (GgpuProgram *program)
{
  g_hash_table_unref (program->kernels);
  ggpu_cl.ReleaseProgram (program->handle);
  g_mutex_clear (&program->mutex);
  g_free (program);
}

static GgpuClKernel *
program_add_kernel (GgpuProgram *program, const char *name, GError **error)
{
  cl_int status;
  cl_kernel handle = ggpu_cl.CreateKernel (program->handle, name, &status);

  if (!ggpu_cl_check (status, "clCreateKernel", error))
    return NULL;

  GgpuClKernel *kernel = g_new0 (GgpuClKernel, 1);

  kernel->handle = handle;
  g_mutex_init (&kernel->mutex);
  status = ggpu_cl.GetKernelWorkGroupInfo (handle, program->device, CL_KERNEL_WORK_GROUP_SIZE,
                                           sizeof kernel->most_group, &kernel->most_group, NULL);
  if (!ggpu_cl_check (status, "clGetKernelWorkGroupInfo", error))
    {
      kernel_free (kernel);
      return NULL;
    }
  g_hash_table_insert (program->kernels, g_strdup (name), kernel);
  return kernel;
}

GgpuClKernel *
ggpu_program_kernel (GgpuProgram *program, const char *name, GError **error)
{
  g_mutex_lock (&program->mutex);

  GgpuClKernel *kernel = g_hash_table_lookup (program->kernels, name);

  if (!kernel)
    kernel = program_add_kernel (program, name, error);
  g_mutex_unlock (&program->mutex);
  return kernel;
}

gboolean
ggpu_program_mark (GgpuProgram *program, int mark)
{
  return !(g_atomic_int_or (&program->marks, 1U << mark) & 1U << mark);
}

char *
ggpu_program_log (const GgpuProgram *program)
{
  return build_log (program->handle, program->device);
}
