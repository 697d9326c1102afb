/* Draws a picture's outlines: a built-in filter, then a kernel of our own, with the pixels on the
 * device in between.
 *
 *   cc outline.c -o outline $(pkg-config --cflags --libs gegl-gpu)
 *   ./outline in.png out.ppm */
#include <gegl-gpu.h>
#include <stdlib.h>
#include <string.h>

static const char source[]
    = "__constant sampler_t sampler = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;\n"
      "\n"
      "__kernel void outline (IMAGE_src_TYPE src, IMAGE_top_TYPE top, IMAGE_dst_TYPE dst, float "
      "gain)\n"
      "{\n"
      "  const int2 at = (int2) (get_global_id (0), get_global_id (1));\n"
      "  const float3 rise = convert_float3 (READ_PIXEL (top, sampler, at) - READ_PIXEL (src, "
      "sampler, at));\n"
      "\n"
      "  WRITE_IMAGE (dst, at, CONVERT_dst_PIXEL_TYPE (255 - gain * rise));\n"
      "}\n";

/* Ends the program if the call that gave `result` has failed. */
static gpointer
need (gpointer result, GError **error)
{
  if (result)
    return result;
  g_printerr ("outline: %s\n", (*error)->message);
  exit (EXIT_FAILURE);
}

static GeglBuffer *
outline (GeglBuffer *picture)
{
  const GeglGpuKernelDesc desc = { sizeof desc, .source = source };
  const GeglGpuArg radius = GEGL_GPU_ARG_TEXT ("radius", "2");
  const float gain = 3;
  GError *error = NULL;

  g_autoptr (GeglGpuDevice) device = need (gegl_gpu_device_open (NULL, &error), &error);
  g_autoptr (GeglGpuKernel) kernel = need (gegl_gpu_kernel_new (device, &desc, &error), &error);
  g_autoptr (GeglGpuImage) src
      = need (gegl_gpu_image_from_buffer (device, picture, NULL, babl_format ("R'G'B' u8"),
                                          GEGL_GPU_STORAGE_BUFFER, &error),
              &error);
  g_autoptr (GeglGpuImage) top
      = need (gegl_gpu_image_filter (src, "max", &radius, 1, &error), &error);
  g_autoptr (GeglGpuImage) dst
      = need (gegl_gpu_image_new (device, gegl_gpu_image_get_desc (src), &error), &error);

  const GeglGpuArg args[] = {
    GEGL_GPU_ARG_IMAGE ("src", src),
    GEGL_GPU_ARG_IMAGE ("top", top),
    GEGL_GPU_ARG_IMAGE ("dst", dst),
    GEGL_GPU_ARG_SCALAR ("gain", GEGL_GPU_TYPE_FLOAT, &gain),
  };

  gegl_gpu_unref (
      need (gegl_gpu_kernel_launch (kernel, NULL, args, G_N_ELEMENTS (args), &error), &error));
  return need (gegl_gpu_image_to_buffer (dst, &error), &error);
}

/* Not gegl:save, which can't tell its caller of a failure. */
static gboolean
save_ppm (GeglBuffer *picture, const char *path, GError **error)
{
  const GeglRectangle *box = gegl_buffer_get_extent (picture);
  g_autofree char *header = g_strdup_printf ("P6\n%d %d\n255\n", box->width, box->height);
  const gsize size = strlen (header) + (gsize)3 * box->width * box->height;
  g_autofree char *file = g_malloc (size);

  gegl_buffer_get (picture, box, 1, NULL, g_stpcpy (file, header), GEGL_AUTO_ROWSTRIDE,
                   GEGL_ABYSS_NONE);
  return g_file_set_contents (path, file, (gssize)size, error);
}

int
main (int argc, char **argv)
{
  GeglBuffer *picture = NULL;
  GError *error = NULL;

  if (argc != 3 || !g_file_test (argv[1], G_FILE_TEST_IS_REGULAR)
      || !g_str_has_suffix (argv[2], ".ppm"))
    {
      g_printerr ("Usage: outline EXISTING-PICTURE OUTPUT.ppm\n");
      return EXIT_FAILURE;
    }
  gegl_init (NULL, NULL);

  GeglNode *graph = gegl_node_new ();
  GeglNode *load = gegl_node_new_child (graph, "operation", "gegl:load", "path", argv[1], NULL);
  GeglNode *sink
      = gegl_node_new_child (graph, "operation", "gegl:buffer-sink", "buffer", &picture, NULL);

  gegl_node_link (load, sink);
  gegl_node_process (sink);

  GeglBuffer *result = outline (picture);

  need (GINT_TO_POINTER (save_ppm (result, argv[2], &error)), &error);
  g_object_unref (graph);
  g_object_unref (picture);
  g_object_unref (result);
  gegl_exit ();
  return EXIT_SUCCESS;
}
