/* A slider's first value compiles, and no later one does. */
#include "support/support.h"

typedef struct
{
  const char *name;
  const char *filter;
  const char *property;
  double first;
  double step;
} Slider;

static const Slider sliders[] = {
  { "min", "gpu-min", "radius", 1, 1 },
  { "disc", "gpu-max shape=disc", "radius", 1, 0.7 },
  { "top-hat", "gpu-morphology mode=top-hat", "radius", 1, 1 },
  { "boxblur", "gpu-boxblur", "radius", 1, 2 },
  { "gaussian", "gpu-gaussian", "sigma", 0.3, 0.4 },
  { "median", "gpu-median", "radius", 1, 0.25 },
  { "percentile", "gpu-median radius=3", "percentile", 1, 2 },
  { "scale", "gpu-filter2d", "scale", -2, 0.125 },
  { "delta", "gpu-sobel", "delta", -0.5, 0.03125 },
  { "laplacian", "gpu-laplacian", "sigma", 0.1, 0.1 },
  { "unsharp", "gpu-unsharp", "threshold", 0, 0.01 },
  { "bilateral", "gpu-bilateral", "sigma", 0.5, 0.5 },
  { "deconvolve", "gpu-deconvolve size=0.6", "iterations", 1, 1 },
  { "guided", "gpu-guided", "radius", 1, 2 },
};

static void
slider_drag (const Slider *slider)
{
  g_autoptr (GgpuTestImage) input = ggpu_test_image_new_seeded (
      babl_format ("R'G'B'A u8"), GEGL_RECTANGLE (0, 0, 64, 48), GGPU_TEST_NOISE, 1);
  g_autoptr (GeglNode) graph = gegl_node_new ();
  GeglNode *node = ggpu_test_add_chain (graph, ggpu_test_add_image (graph, input), slider->filter);

  for (int i = 0; i < 50; i++)
    {
      g_autofree char *setting
          = g_strdup_printf ("%s=%g", slider->property, slider->first + i * slider->step);

      ggpu_test_node_set (node, setting);
      ggpu_test_image_free (ggpu_test_render (node, NULL));

      g_autoptr (GPtrArray) requests = ggpu_test_take_checked_requests ();
      const GgpuTestRequest *request = requests->pdata[0];

      g_assert_cmpuint (requests->len, ==, 1);
      if ((request->compiles > 0) != (i == 0))
        g_error ("%s: %s", setting, request->line);
    }
}

/* In a process of its own, where no other slider has compiled its programs. */
static void
test_slider (gconstpointer slider)
{
  if (g_test_subprocess ())
    {
      slider_drag (slider);
      return;
    }
  g_test_trap_subprocess (NULL, 0,
                          G_TEST_SUBPROCESS_INHERIT_STDOUT | G_TEST_SUBPROCESS_INHERIT_STDERR);
  if (!g_test_trap_has_passed ())
    g_test_fail ();
}

int
main (int argc, char **argv)
{
  /* Programs on disk would hide a compile. */
  ggpu_test_use_own_cache ();
  ggpu_test_init (&argc, &argv);
  ggpu_test_add_rows ("/slider", sliders, test_slider);
  return ggpu_test_main ();
}
