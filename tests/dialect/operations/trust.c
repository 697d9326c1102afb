/* A stranger's settings must never run a stranger's code. */
#include "operations.h"

#include <gio/gio.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char fill[] = "kernel void fill (IMAGE_dst_TYPE dst) { dst[get_global_id (0)] = 9; }";

static char *
outside_new (void)
{
  char *path = ggpu_test_scratch_path ("outside.cl");

  g_assert_true (g_file_set_contents (path, fill, -1, NULL));
  return path;
}

static void
assert_fills (const char *chain)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_from_text (babl_format ("Y u8"), "1 2");
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new_from_text (babl_format ("Y u8"), "9 9");
  g_autoptr (GgpuTestImage) output = ggpu_test_apply (input, chain);

  ggpu_test_assert_images (output, expected, 0);
}

static void
test_names (void)
{
  g_autofree char *outside = outside_new ();
  g_autofree char *absolute = g_strconcat ("gpu-kernel file=", outside, NULL);

  kernel_file_write ("fill.txt", fill);
  assert_refused (absolute, "is not the bare name");
  assert_refused ("gpu-kernel file=../outside.cl", "is not the bare name");
  assert_refused ("gpu-kernel 'file=..\\outside.cl'", "is not the bare name");
  assert_refused ("gpu-kernel file=fill.txt", "is not the bare name");
}

static void
test_links (void)
{
  g_autofree char *outside = outside_new ();
  g_autofree char *leaving = ggpu_test_scratch_path ("kernels/leaving.cl");
  g_autofree char *staying = ggpu_test_scratch_path ("kernels/staying.cl");
  g_autofree char *fifo = ggpu_test_scratch_path ("kernels/pipe.cl");

  kernel_file_write ("fill.cl", fill);
  g_assert_no_errno (symlink (outside, leaving));
  g_assert_no_errno (symlink ("fill.cl", staying));
  g_assert_no_errno (mkfifo (fifo, 0600));
  assert_refused ("gpu-kernel file=leaving.cl", "leaves the trusted folders");
  assert_refused ("gpu-kernel file=pipe.cl", "it is not a file");
  assert_fills ("gpu-kernel file=staying.cl");
}

static void
test_current_folder (void)
{
  g_autofree char *outside = outside_new ();
  g_autofree char *folder = g_path_get_dirname (outside);
  g_autofree char *before = g_get_current_dir ();
  g_autofree char *trusted = g_strdup (g_getenv ("GEGL_GPU_KERNEL_PATH"));
  g_autofree char *both = g_strconcat (trusted, ":", folder, NULL);

  g_assert_no_errno (g_chdir (folder));
  g_setenv ("GEGL_GPU_KERNEL_PATH", ":/nonexistent::", TRUE);
  assert_refused ("gpu-kernel file=outside.cl", "There is no outside.cl");
  g_assert_no_errno (g_chdir (before));

  g_setenv ("GEGL_GPU_KERNEL_PATH", both, TRUE);
  assert_fills ("gpu-kernel file=outside.cl");
  g_setenv ("GEGL_GPU_KERNEL_PATH", trusted, TRUE);
}

static void
assert_example_runs (void)
{
  g_autoptr (GgpuTestImage) input
      = ggpu_test_image_new_from_text (babl_format ("Y u8"), "0 0 0; 0 9 0; 0 0 0");
  g_autoptr (GgpuTestImage) expected = ggpu_test_image_new (input->format, &input->extent);
  g_autoptr (GgpuTestImage) output = ggpu_test_apply (input, "gpu-kernel file=despeckle.cl");

  ggpu_test_assert_images (output, expected, 0);
}

/* Under "auto" the example shows which kind of device there is. */
static void
child_check_auto (void)
{
  assert_example_runs ();

  g_autoptr (GPtrArray) requests = ggpu_test_take_requests ();
  const char *device = ((GgpuTestRequest *)requests->pdata[0])->device;

  if (!g_str_has_prefix (device, "pthread") && !g_str_has_prefix (device, "cpu"))
    {
      assert_fills ("gpu-kernel file=mine.cl");
      return;
    }

  /* An example's name is not enough. */
  kernel_file_write ("despeckle.cl", fill);
  assert_refused ("gpu-kernel file=despeckle.cl", "GEGL_GPU_DEVICE=opencl");
  assert_refused ("gpu-kernel file=mine.cl", "GEGL_GPU_DEVICE=opencl");
}

void
trust_run_child (void)
{
  const char *refusal = g_getenv ("REFUSAL");

  if (refusal)
    assert_refused ("gpu-kernel", refusal);
  else if (g_str_equal (g_getenv ("GEGL_GPU_DEVICE"), "auto"))
    child_check_auto ();
  else
    assert_fills ("gpu-kernel file=mine.cl");
}

typedef struct
{
  const char *name;
  const char *device;
  const char *loader;
  const char *refusal;
} Process;

static const Process processes[] = {
  { "auto", "auto", NULL, NULL },
  { "by-index", "0", NULL, NULL },
  { "native", "native", NULL, "needs an OpenCL device, but GEGL_GPU_DEVICE is native. Install" },
  { "absent", "no such card", NULL, "no such card" },
  { "no-loader", "auto", "/nonexistent/loader.so", "needs an OpenCL device, but no OpenCL loader" },
};

static const char *own_program;

/* mine.cl is in the user's own folder. */
static void
test_process (gconstpointer data)
{
  const Process *row = data;
  g_autofree char *home = ggpu_test_scratch_path ("data");
  g_autofree char *folder = g_build_filename (home, "gegl-gpu", "kernels", NULL);
  g_autofree char *path = g_build_filename (folder, "mine.cl", NULL);
  g_autoptr (GSubprocessLauncher) launcher
      = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *output = NULL;

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, fill, -1, NULL));
  g_subprocess_launcher_setenv (launcher, "XDG_DATA_HOME", home, TRUE);
  g_subprocess_launcher_setenv (launcher, "GEGL_GPU_DEVICE", row->device, TRUE);
  if (row->loader)
    g_subprocess_launcher_setenv (launcher, "GEGL_GPU_OPENCL_LIBRARY", row->loader, TRUE);
  if (row->refusal)
    g_subprocess_launcher_setenv (launcher, "REFUSAL", row->refusal, TRUE);

  g_autoptr (GSubprocess) child
      = g_subprocess_launcher_spawn (launcher, NULL, own_program, "--child", NULL);
  g_assert_true (g_subprocess_communicate_utf8 (child, NULL, NULL, &output, NULL, NULL));
  if (!g_subprocess_get_successful (child) || !strstr (output, "ok 1 /child"))
    g_error ("%s", output);
}

void
add_trust_tests (const char *program)
{
  own_program = program;
  g_test_add_func ("/trust/names", test_names);
  g_test_add_func ("/trust/links", test_links);
  g_test_add_func ("/trust/current-folder", test_current_folder);
  ggpu_test_add_rows ("/trust/devices", processes, test_process);
}
