/* The gegl-gpu command, found by PATH: what it prints, and its exit status. */
#include <glib.h>
#include <sys/wait.h>

typedef struct
{
  const char *path;
  const char *command; /* For a shell, in which $LAYER is the OpenCL layer. */
  int status;
  const char *output; /* A regular expression for stdout, or for stderr if it starts with "!". */
} Case;

#define LAYER(traits) "GEGL_GPU_OPENCL_LIBRARY=\"$LAYER\" GEGL_GPU_TEST_LAYER=" traits " "
#define NO_DRIVER "OCL_ICD_VENDORS=/nonexistent "
#define NO_LOADER "GEGL_GPU_OPENCL_LIBRARY=/nonexistent "
#define IN_NEW_FOLDER "d=$(mktemp -d) && trap 'rm -r \"$d\"' EXIT && cd \"$d\" && "
#define VENDORS(files) IN_NEW_FOLDER files " && OCL_ICD_VENDORS=$d "
#define PREPARE "gegl-gpu prepare gpu-min --format 'Y u8'"
#define COMPILE "cd \"$G_TEST_SRCDIR/dialect\" && gegl-gpu compile "
#define DEVICE(name) "GEGL_GPU_DEVICE=" name " "

static const Case cases[] = {
  { "/usage/help", "gegl-gpu --help", 0, "^Usage: .*  devices .*  check .*Exit status" },
  { "/usage/command-help", "gegl-gpu check --help", 0, "gegl-gpu check .*exit status" },
  { "/usage/version", "gegl-gpu --version", 0, "^gegl-gpu " GGPU_VERSION "\n$" },
  { "/usage/no-command", "gegl-gpu", 2, "!no command.*--help" },
  { "/usage/unknown-command", "gegl-gpu device", 2, "!no command \"device\"" },
  { "/usage/unknown-option", "gegl-gpu devices --all", 2, "!--all.*gegl-gpu devices --help" },
  { "/usage/extra-argument", "gegl-gpu check 0", 2, "!unexpected argument \"0\"" },
  { "/usage/full-disk", "gegl-gpu devices >/dev/full", 1, "!can't write" },

  { "/devices/gpu", LAYER ("gpu") "gegl-gpu devices", 0,
    "^0: .*Kind: +GPU.*Filters run on device \\d.*best GPU(?!.*install)" },
  { "/devices/limits", LAYER ("small") "gegl-gpu devices", 0,
    "128 MiB in one buffer.* 64 items, 32 KiB.*Doubles: +no.*Images: +no" },
  { "/devices/no-gpu", LAYER ("") "gegl-gpu devices", 0,
    "Kind: +CPU.*C path.*no OpenCL device is a GPU.*intel-opencl-icd" },
  { "/devices/no-driver", NO_DRIVER "gegl-gpu devices", 0,
    "C path.*no OpenCL driver.*install its OpenCL driver.*pocl-opencl-icd" },
  { "/devices/driver-without-device", "POCL_DEVICES=none gegl-gpu devices", 0,
    "^Filters run on the processor.*no OpenCL driver finds a device.*RUSTICL_ENABLE" },
  { "/devices/no-loader", NO_LOADER "gegl-gpu devices", 0,
    "no OpenCL loader.*C path.*ocl-icd-libopencl1" },
  { "/devices/unloadable", VENDORS ("echo \"$d/x.so\" >x.icd && seq 99 >x.so") "gegl-gpu devices",
    0,
    "Problem: the OpenCL driver .*x.so is installed and can't be loaded: .*invalid "
    "ELF.*Reinstall" },
  { "/devices/no-driver-inside",
    VENDORS ("cp /etc/OpenCL/vendors/pocl.icd . && echo libm.so.6 >m.icd") "gegl-gpu devices", 0,
    "^0: .*is a GPU, and the OpenCL driver libm.so.6 .*clGetExtensionFunctionAddress" },
  { "/devices/broken", LAYER ("broken") DEVICE ("opencl") "gegl-gpu devices", 0,
    "Problem: .*Broken platform.*Problem: .*CL_INVALID_DEVICE.*Filters run on device 0" },
  { "/devices/by-name", LAYER ("lame") DEVICE ("LAME") "gegl-gpu devices", 0,
    "run on device 0, Lame GPU" },
  { "/devices/by-index", LAYER ("lame") DEVICE ("1") "gegl-gpu devices", 0, "run on device 1, " },
  { "/devices/native", DEVICE ("native") "gegl-gpu devices", 0, "C path.*is native" },
  { "/devices/missing", DEVICE ("Voodoo") "gegl-gpu devices", 1, "C path.*matches \"Voodoo\"" },

  { "/check/opencl", DEVICE ("opencl") "gegl-gpu check", 0,
    "^Checking (?!the built-in).*4 passed, 0 failed\n$" },
  { "/check/native", DEVICE ("native") "gegl-gpu check", 0, "C path.*4 passed, 0 failed\n$" },
  { "/check/auto-gpu", LAYER ("gpu") "gegl-gpu check", 0, "^Checking (?!the built-in).*4 passed" },
  { "/check/auto-no-driver", NO_DRIVER "gegl-gpu check", 0, "C path.*no OpenCL driver.*4 passed" },
  { "/check/missing", NO_DRIVER DEVICE ("opencl") "gegl-gpu check", 1, "FAILED.*no OpenCL driver" },
  { "/check/wrong-probe", LAYER ("gpu,idle") "gegl-gpu check", 1, "FAILED.*wrong answer" },
  { "/check/wrong-pixels", LAYER ("gpu,garbling") "GEGL_GPU_STAGING=1 gegl-gpu check", 1,
    "gpu-min .*FAILED: the pixel at .*0 passed, 4 failed" },

  { "/prepare/twice",
    IN_NEW_FOLDER "export XDG_CACHE_HOME=$d " LAYER ("renamed") DEVICE ("opencl") "&& " PREPARE
                                                                                  " && " PREPARE,
    0, "^Preparing .*\n1 compiled, 0 failed.*\n0 compiled, 0 failed" },
  { "/prepare/no-gpu", LAYER ("") "gegl-gpu prepare", 0,
    "nothing to prepare.*no OpenCL device is a GPU" },
  { "/prepare/missing", DEVICE ("Voodoo") "gegl-gpu prepare", 1, "!matches \"Voodoo\"" },
  { "/prepare/no-filter", "gegl-gpu prepare gpu-blur", 2, "!no filter .*blur.*gaussian" },
  { "/prepare/no-format", "gegl-gpu prepare -f RGB9", 2, "!no format \"RGB9\"" },

  { "/compile/types", COMPILE "-f clear --type u8,half two-kernels.cl", 0,
    "^two-kernels.cl: CLIJ\n  clear \\(DTYPE_IMAGE_OUT_2D dst, float value\\)\n"
    ".*dst: output u8 2-D buffer\n.*dst: output half 2-D buffer\n$" },
  { "/compile/options", COMPILE "-f raise -D LEVEL=2 --image src=s16 --objects two-kernels.cl", 0,
    "src: input s16 3-D object, dst: output float 3-D object" },
  { "/compile/error", COMPILE "two-kernels.cl 2>&1", 1,
    "clear .*built for.*raise .*two-kernels.cl:14:.*LEVEL" },
  { "/compile/no-file", COMPILE "absent.cl", 1, "!Can't read absent.cl" },
  { "/compile/no-image", COMPILE "-i mask=u8 two-kernels.cl", 1, "!has no image" },
  { "/compile/no-type", COMPILE "-t u7 two-kernels.cl", 2, "!no type \"u7\"" },
  { "/compile/no-driver", NO_DRIVER "gegl-gpu compile x.cl", 1, "!needs an OpenCL device" },
};

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  const char *argv[] = { "/bin/sh", "-c", test->command, NULL };
  gboolean on_stderr = test->output[0] == '!';
  g_autoptr (GError) error = NULL;
  g_autofree char *out = NULL;
  g_autofree char *err = NULL;
  int status;

  g_spawn_sync (NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &out, &err, &status,
                &error);
  g_assert_no_error (error);
  g_assert_cmpstr (on_stderr ? out : err, ==, "");
  if (!g_regex_match_simple (test->output + on_stderr, on_stderr ? err : out, G_REGEX_DOTALL, 0))
    g_error ("%s printed:\n%s%s", test->command, out, err);
  g_assert_true (WIFEXITED (status));
  g_assert_cmpint (WEXITSTATUS (status), ==, test->status);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autofree char *layer = g_test_build_filename (G_TEST_BUILT, "faults", "opencl-layer.so", NULL);

  g_setenv ("LAYER", layer, TRUE);
  g_unsetenv ("GEGL_GPU_DEVICE");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_test_add_data_func (cases[i].path, &cases[i], test_case);
  return g_test_run ();
}
