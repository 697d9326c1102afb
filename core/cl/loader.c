#include "cl/loader.h"

#include "util/error.h"

#include <gmodule.h>
#include <string.h>

#ifdef __APPLE__
#include <dlfcn.h>
#endif

GgpuCl ggpu_cl;

static const char *const library_names[] = {
#if defined(G_OS_WIN32)
  "OpenCL.dll",
#elif defined(__APPLE__)
  "/System/Library/Frameworks/OpenCL.framework/OpenCL",
#elif defined(__ANDROID__)
  "libOpenCL.so",
  "libGLES_mali.so",
  "libPVROCL.so",
#else
  "libOpenCL.so.1",
  "libOpenCL.so",
#endif
};

static GModule *
module_open (const char *name)
{
#ifdef __APPLE__
  /* Since macOS 11 the framework is no file, so GModule would add a suffix to its name. */
  if (dlopen (name, RTLD_LAZY | RTLD_GLOBAL))
    return g_module_open (NULL, 0);
#endif
  return g_module_open (name, G_MODULE_BIND_LOCAL);
}

static GModule *
library_open (void)
{
  const char *chosen = g_getenv ("GEGL_GPU_OPENCL_LIBRARY");
  GModule *library = NULL;

  if (chosen && *chosen)
    return g_module_open (chosen, G_MODULE_BIND_LOCAL);
  for (gsize i = 0; !library && i < G_N_ELEMENTS (library_names); i++)
    library = module_open (library_names[i]);
  return library;
}

/* Returns what went wrong, or NULL. */
static gpointer
library_load (gpointer unused)
{
#define ENTRY(name) { "cl" #name, (gpointer *)&ggpu_cl.name },
  const struct
  {
    const char *name;
    gpointer *function;
  } entries[] = { GGPU_CL_FUNCTIONS (ENTRY) };
#undef ENTRY
  GModule *library = library_open ();

  if (!library)
    return g_strdup_printf ("no OpenCL loader: %s", g_module_error ());
  g_module_make_resident (library);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    if (!g_module_symbol (library, entries[i].name, entries[i].function))
      return g_strdup_printf ("the OpenCL loader %s lacks %s", g_module_name (library),
                              entries[i].name);
  return NULL;
}

gboolean
ggpu_cl_load (GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *problem = g_once (&once, library_load, NULL);

  if (problem)
    g_set_error_literal (error, GGPU_ERROR, GGPU_ERROR_NO_DEVICE, problem);
  return !problem;
}

/* Takes the library's name. */
static void
drivers_add (GPtrArray *drivers, char *library)
{
  if (*g_strstrip (library))
    g_ptr_array_add (drivers, library);
  else
    g_free (library);
}

static void
drivers_add_file (GPtrArray *drivers, const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  char *contents;

  if (g_str_has_suffix (name, ".icd") && g_file_get_contents (path, &contents, NULL, NULL))
    drivers_add (drivers, g_strdelimit (contents, "\n", '\0'));
}

/* The libraries that the loader was told of. OCL_ICD_VENDORS may name a folder of vendor files, one
 * such file, or a library. */
static GPtrArray *
drivers_list (void)
{
  const char *chosen = g_getenv ("OCL_ICD_VENDORS");
  const char *usual = g_getenv ("OPENCL_VENDOR_PATH");
  GPtrArray *drivers = g_ptr_array_new_with_free_func (g_free);

  usual = usual && *usual ? usual : "/etc/OpenCL/vendors";
  chosen = chosen && *chosen ? chosen : usual;

  g_autoptr (GDir) folder = g_dir_open (chosen, 0, NULL);

  if (folder)
    for (const char *name; (name = g_dir_read_name (folder));)
      drivers_add_file (drivers, chosen, name);
  else if (g_str_has_suffix (chosen, ".icd"))
    drivers_add_file (drivers, strchr (chosen, '/') ? "" : usual, chosen);
  else if (strstr (chosen, ".so"))
    drivers_add (drivers, g_strdup (chosen));
  return drivers;
}

void
ggpu_cl_find_unloaded (guint n_platforms, GPtrArray *problems)
{
  g_autoptr (GPtrArray) drivers = drivers_list ();

  for (guint i = 0; i < drivers->len && n_platforms < drivers->len; i++)
    {
      GModule *driver = g_module_open (drivers->pdata[i], G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
      gpointer entry;

      if (!driver || !g_module_symbol (driver, "clGetExtensionFunctionAddress", &entry))
        {
          g_autofree char *text
              = g_strdup_printf ("the OpenCL driver %s is installed and can't be loaded: %s",
                                 (const char *)drivers->pdata[i], g_module_error ());

          g_ptr_array_add (problems, g_utf8_make_valid (text, -1));
        }
      if (driver)
        g_module_close (driver);
    }
}

const char *
ggpu_cl_status_name (cl_int status)
{
#define NAME(name) [-CL_##name] = "CL_" #name
  static const char *const names[] = {
    NAME (SUCCESS),
    NAME (DEVICE_NOT_FOUND),
    NAME (DEVICE_NOT_AVAILABLE),
    NAME (COMPILER_NOT_AVAILABLE),
    NAME (MEM_OBJECT_ALLOCATION_FAILURE),
    NAME (OUT_OF_RESOURCES),
    NAME (OUT_OF_HOST_MEMORY),
    NAME (PROFILING_INFO_NOT_AVAILABLE),
    NAME (MEM_COPY_OVERLAP),
    NAME (IMAGE_FORMAT_MISMATCH),
    NAME (IMAGE_FORMAT_NOT_SUPPORTED),
    NAME (BUILD_PROGRAM_FAILURE),
    NAME (MAP_FAILURE),
    NAME (MISALIGNED_SUB_BUFFER_OFFSET),
    NAME (EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAME (COMPILE_PROGRAM_FAILURE),
    NAME (LINKER_NOT_AVAILABLE),
    NAME (LINK_PROGRAM_FAILURE),
    NAME (DEVICE_PARTITION_FAILED),
    NAME (KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAME (INVALID_VALUE),
    NAME (INVALID_DEVICE_TYPE),
    NAME (INVALID_PLATFORM),
    NAME (INVALID_DEVICE),
    NAME (INVALID_CONTEXT),
    NAME (INVALID_QUEUE_PROPERTIES),
    NAME (INVALID_COMMAND_QUEUE),
    NAME (INVALID_HOST_PTR),
    NAME (INVALID_MEM_OBJECT),
    NAME (INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAME (INVALID_IMAGE_SIZE),
    NAME (INVALID_SAMPLER),
    NAME (INVALID_BINARY),
    NAME (INVALID_BUILD_OPTIONS),
    NAME (INVALID_PROGRAM),
    NAME (INVALID_PROGRAM_EXECUTABLE),
    NAME (INVALID_KERNEL_NAME),
    NAME (INVALID_KERNEL_DEFINITION),
    NAME (INVALID_KERNEL),
    NAME (INVALID_ARG_INDEX),
    NAME (INVALID_ARG_VALUE),
    NAME (INVALID_ARG_SIZE),
    NAME (INVALID_KERNEL_ARGS),
    NAME (INVALID_WORK_DIMENSION),
    NAME (INVALID_WORK_GROUP_SIZE),
    NAME (INVALID_WORK_ITEM_SIZE),
    NAME (INVALID_GLOBAL_OFFSET),
    NAME (INVALID_EVENT_WAIT_LIST),
    NAME (INVALID_EVENT),
    NAME (INVALID_OPERATION),
    NAME (INVALID_GL_OBJECT),
    NAME (INVALID_BUFFER_SIZE),
    NAME (INVALID_MIP_LEVEL),
    NAME (INVALID_GLOBAL_WORK_SIZE),
    NAME (INVALID_PROPERTY),
    NAME (INVALID_IMAGE_DESCRIPTOR),
    NAME (INVALID_COMPILER_OPTIONS),
    NAME (INVALID_LINKER_OPTIONS),
    NAME (INVALID_DEVICE_PARTITION_COUNT),
  };
#undef NAME

  if (status <= 0 && status > -(cl_int)G_N_ELEMENTS (names) && names[-status])
    return names[-status];
  return "an error of the driver's own";
}

gboolean
ggpu_cl_check (cl_int status, const char *call, GError **error)
{
  gboolean memory = status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES
                    || status == CL_OUT_OF_HOST_MEMORY;

  if (status != CL_SUCCESS && error && !*error)
    g_set_error (error, GGPU_ERROR, memory ? GGPU_ERROR_MEMORY : GGPU_ERROR_DEVICE,
                 "%s gave %s (%d)", call, ggpu_cl_status_name (status), status);
  return status == CL_SUCCESS;
}
