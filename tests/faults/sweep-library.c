/* Fails each OpenCL call of a program that uses the C library, in turn. The pixels are right, or
 * one function fails and names OpenCL's error. Nothing warns, the next run is right, and nothing
 * leaks. */
#include "trials.h"

#include <gegl-gpu.h>
#include <string.h>

enum
{
  WIDTH = 21,
  HEIGHT = 9,
  STRIDE = 4 * WIDTH + 12,
};

/* Both turn the bits over. The first needs zeros in dst. */
static const char source[]
    = "kernel void by_pointer (global const uchar4 *src, global uchar4 *dst, constant uchar *mask) "
      "{\n"
      "  const int i = get_global_id (1) * get_global_size (0) + get_global_id (0);\n"
      "  dst[i] ^= src[i] ^ mask[1];\n"
      "}\n"
      "kernel void by_object (read_only image2d_t src, write_only image2d_t dst,\n"
      "                       constant uchar *mask, sampler_t sampler) {\n"
      "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
      "  write_imageui (dst, at, read_imageui (src, sampler, at) ^ (uint) mask[1]);\n"
      "}\n";

typedef struct
{
  const char *name;
  GeglGpuStorage storage;
} Storage;

static const Storage storages[] = {
  { "buffers", GEGL_GPU_STORAGE_BUFFER },
  { "image-objects", GEGL_GPU_STORAGE_OBJECT },
  { "backed-images", GEGL_GPU_STORAGE_BACKED },
};

static const JobSpec minimum = { "gpu-min radius=2", "R'G'B'A u8", WIDTH, HEIGHT };

typedef struct
{
  GeglGpuStorage storage;
  GeglGpuDevice *device;
  GeglGpuKernel *kernel;
} Program;

static void
program_close (Program *program)
{
  g_clear_pointer (&program->kernel, gegl_gpu_unref);
  g_clear_pointer (&program->device, gegl_gpu_unref);
}

static gboolean
program_open (Program *program, GError **error)
{
  const GeglGpuKernelDesc desc
      = { sizeof desc, source,
          program->storage == GEGL_GPU_STORAGE_BUFFER ? "by_pointer" : "by_object" };

  if (!program->device)
    program->device = gegl_gpu_device_open (NULL, error);
  if (program->device && !program->kernel)
    program->kernel = gegl_gpu_kernel_new (program->device, &desc, error);
  return program->kernel != NULL;
}

static GeglGpuEvent *
program_launch (const Program *program, GeglGpuImage *src, GeglGpuImage *dst, GeglGpuEvent *after,
                GError **error)
{
  static const guint8 mask[] = { 0, 255 };
  const GeglGpuLaunch launch = { sizeof launch, .n_wait_for = after != NULL, .wait_for = &after };
  const GeglGpuArg args[] = {
    GEGL_GPU_ARG_IMAGE ("src", src),
    GEGL_GPU_ARG_IMAGE ("dst", dst),
    GEGL_GPU_ARG_BYTES ("mask", mask, sizeof mask),
    GEGL_GPU_ARG_SAMPLER ("sampler", GEGL_GPU_SAMPLER_EDGE),
  };

  return gegl_gpu_kernel_launch (program->kernel, &launch, args,
                                 program->storage == GEGL_GPU_STORAGE_BUFFER ? 3 : 4, error);
}

/* Turns `image` over twice, into `result`. */
static gboolean
program_turn_twice (const Program *program, GeglGpuImage *image, GeglGpuImage *result,
                    GError **error)
{
  g_autoptr (GeglGpuImage) middle
      = gegl_gpu_image_new (program->device, gegl_gpu_image_get_desc (image), error);
  g_autoptr (GeglGpuEvent) first
      = middle ? program_launch (program, image, middle, NULL, error) : NULL;
  g_autoptr (GeglGpuEvent) second
      = first ? program_launch (program, middle, result, first, error) : NULL;

  return second && gegl_gpu_event_wait (second, error);
}

static void
bytes_turn (guint8 *bytes, gsize size)
{
  for (gsize i = 0; i < size; i++)
    bytes[i] ^= 255;
}

/* Turns it over in the host's memory, and back in a mapping. */
static gboolean
image_visit_host (GeglGpuImage *image, GError **error)
{
  guint8 rows[HEIGHT * STRIDE] = { 0 };

  if (!gegl_gpu_image_download (image, rows, STRIDE, error))
    return FALSE;
  bytes_turn (rows, sizeof rows);
  if (!gegl_gpu_image_upload (image, rows, STRIDE, error))
    return FALSE;

  guint8 *mapped = gegl_gpu_image_map (image, GEGL_ACCESS_READWRITE, error);

  if (!mapped)
    return FALSE;
  bytes_turn (mapped, (gsize)4 * WIDTH * HEIGHT);
  return gegl_gpu_image_unmap (image, error) && gegl_gpu_image_download (image, rows, 0, error)
         && gegl_gpu_image_upload (image, rows, 0, error);
}

/* The filter's result passes through every function that moves pixels. */
static GeglBuffer *
program_run (Program *program, GeglBuffer *input, GError **error)
{
  const GeglGpuArg radius = GEGL_GPU_ARG_TEXT ("radius", "2");
  g_autoptr (GeglGpuImage) image = program_open (program, error) ? gegl_gpu_image_from_buffer (
                                       program->device, input, NULL, NULL, program->storage, error)
                                                                 : NULL;
  g_autoptr (GeglGpuImage) least
      = image ? gegl_gpu_image_filter (image, "min", &radius, 1, error) : NULL;
  g_autoptr (GeglGpuImage) result
      = least ? gegl_gpu_image_new (program->device, gegl_gpu_image_get_desc (least), error) : NULL;

  if (!result || !program_turn_twice (program, least, result, error)
      || !image_visit_host (result, error))
    return NULL;
  return gegl_gpu_image_to_buffer (result, error);
}

static char *
error_judge (const GError *error, const LayerFault *fault)
{
  g_assert_cmpuint (error->domain, ==, GEGL_GPU_ERROR);
  if ((fault->nth > 0 && strstr (error->message, fault_name_status (fault)))
      || (fault->late && strstr (error->message, "ERROR_FOR_EVENTS_IN_WAIT_LIST")))
    return NULL;
  return g_strdup (error->message);
}

/* Waits for the work that a failed run left under way. A launch that failed after it was accepted
 * is reported here too, so that no one takes its pixels for good. */
static char *
program_drain (const Program *program, const LayerFault *fault)
{
  const GeglGpuImageDesc desc = { sizeof desc, .width = 1 };
  g_autoptr (GError) error = NULL;
  g_autoptr (GeglGpuImage) image = gegl_gpu_image_new (program->device, &desc, &error);
  guint8 pixel;

  if (image && gegl_gpu_image_download (image, &pixel, 0, &error))
    return NULL;
  return error_judge (error, fault->late ? fault : &(LayerFault){ 0 });
}

static char *
program_attempt (gpointer data, const LayerFault *fault)
{
  Program *program = data;
  g_autoptr (Job) job = job_new (&minimum, fault->nth == 0);
  g_autoptr (GeglBuffer) input = ggpu_test_image_to_buffer (job->input);
  g_autoptr (GError) error = NULL;
  g_autoptr (GeglBuffer) buffer = program_run (program, input, &error);

  g_assert_true (!buffer != !error);
  if (!buffer)
    {
      char *problem = error_judge (error, fault);

      return problem || !program->device ? problem : program_drain (program, fault);
    }

  g_autoptr (GgpuTestImage) output = ggpu_test_image_new_from_buffer (buffer, NULL, NULL);

  return ref_result_judge (job->expected, output);
}

/* With no device open, the library keeps its context, queues, and its own programs and kernels. A
 * failure costs a queue, so the count is taken after a good run. */
static int
program_count_kept (Program *program)
{
  sweep_attempt (&(Sweep){ program_attempt, program }, &(LayerFault){ 0 });
  program_close (program);
  return layer->get_counts ().objects;
}

static gboolean
call_is_per_run (LayerCall call)
{
  return call_is_per_request (call) || call == CALL_GetSupportedImageFormats
         || call == CALL_CreateSubBuffer || call == CALL_CreateImage
         || call == CALL_EnqueueUnmapMemObject || call == CALL_EnqueueMapBuffer;
}

static void
run_warm (gconstpointer data)
{
  Program program = { ((const Storage *)data)->storage };
  const int kept = program_count_kept (&program);

  g_test_message ("%d faults",
                  sweep_in_process (&(Sweep){ program_attempt, &program, call_is_per_run }));
  g_assert_cmpint (program_count_kept (&program), ==, kept);
}

static void
test_warm (gconstpointer storage)
{
  scenario_run (&(Scenario){ run_warm, storage });
}

static void
test_mapped (void)
{
  scenario_run (&(Scenario){ run_warm, storages, .is_mapped = TRUE });
}

/* The devices are listed once in a process, so a failure there lasts. */
static void
run_first (gconstpointer data)
{
  int *const *kept = data;
  Program program = { GEGL_GPU_STORAGE_OBJECT };
  const LayerFault *fault = trial_begin ();
  g_autoptr (GError) error = NULL;

  if (!gegl_gpu_list_devices (&error))
    {
      g_assert_error (error, GEGL_GPU_ERROR, GEGL_GPU_ERROR_NO_DEVICE);
      g_assert_cmpint (fault->nth, >, 0);
      g_assert_cmpint (trial_end ().objects, ==, 0);
      return;
    }
  sweep_attempt (&(Sweep){ program_attempt, &program }, fault);
  program_close (&program);
  trial_end ();
  if (fault->nth == 0)
    **kept = program_count_kept (&program);
  else
    g_assert_cmpint (program_count_kept (&program), ==, **kept);
}

static void
test_first (void)
{
  int *kept = scenarios_share (sizeof *kept);

  sweep_in_scenarios (&(Scenario){ run_first, &kept, .threads = 1 }, call_is_preparation, NULL);
}

void
library_sweep_tests_add (void)
{
  ggpu_test_add_rows ("/sweep-library", storages, test_warm);
  g_test_add_func ("/sweep-library/mapped", test_mapped);
  g_test_add_func ("/sweep-library/first-run", test_first);
}
