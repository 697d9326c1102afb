/* Kernel files through the gegl command: the response to one bright pixel is the kernel. */
#include "forms.h"

#include <glib/gstdio.h>
#include <string.h>

enum
{
  SIDE = 7,
  CENTRE = SIDE / 2
};

static void
write_impulse (const char *path)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "P2\n%d %d\n255\n", SIDE, SIDE);
  for (int i = 0; i < SIDE * SIDE; i++)
    g_string_append (text, i == CENTRE * SIDE + CENTRE ? "255\n" : "0\n");
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
}

/* Returns what gegl says. */
static char *
run_gegl (const Form *form, float *response)
{
  const char *command[] = { "gegl",
                            "in.pgm",
                            "-o",
                            "out.npy",
                            "--",
                            "gpu-filter2d",
                            "kernel-file=kernel",
                            "flip=true",
                            "light=linear",
                            "precision=float",
                            NULL };
  g_autofree char *bytes = NULL;
  char *messages = NULL;
  gsize length = 0;
  gsize size = sizeof (float) * SIDE * SIDE;
  int status = 0;

  g_remove ("out.npy");
  g_assert_true (g_file_set_contents ("kernel", form->text, (gssize)form->length, NULL));
  g_assert_true (g_spawn_sync (NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                               &messages, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  g_assert_true (g_file_get_contents ("out.npy", &bytes, &length, NULL));
  g_assert_cmpuint (length, >, size);
  g_assert_cmpuint (length, <, 2 * size);
  memcpy (response, bytes + length - size, size);
  return messages;
}

static void
test_form (gconstpointer data)
{
  const Form *form = data;
  float response[SIDE * SIDE];
  g_autofree char *messages = run_gegl (form, response);
  int width = 0;
  int height = 0;
  g_autofree double *kernel = kernel_parse (form->kernel ? form->kernel : "1", &width, &height);

  if (form->kernel ? strstr (messages, "gpu-filter2d") != NULL : !strstr (messages, form->cause))
    g_error ("gegl said: %s", messages);
  for (int i = 0; i < SIDE * SIDE; i++)
    {
      int x = i % SIDE - CENTRE + width / 2;
      int y = i / SIDE - CENTRE + height / 2;
      gboolean inside = x >= 0 && x < width && y >= 0 && y < height;

      g_assert_cmpfloat_with_epsilon (response[i], inside ? kernel[y * width + x] : 0, 1e-3);
    }
}

int
main (int argc, char **argv)
{
  g_autofree char *folder = g_dir_make_tmp ("gegl-gpu-XXXXXX", NULL);

  g_test_init (&argc, &argv, NULL);
  g_assert_cmpint (g_chdir (folder), ==, 0);
  g_setenv ("LC_ALL", "C", TRUE);
  g_unsetenv ("G_DEBUG");
  g_unsetenv ("GEGL_GPU_DEBUG");
  write_impulse ("in.pgm");
  forms_add_tests ("/command/", forms_of_tools, test_form);

  int status = g_test_run ();

  g_remove ("in.pgm");
  g_remove ("kernel");
  g_remove ("out.npy");
  g_rmdir (folder);
  return status;
}
