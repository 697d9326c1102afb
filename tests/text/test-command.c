/* Kernel files through the gegl command: the response to one bright pixel is the kernel. */
#include "forms.h"

#include <glib/gstdio.h>
#include <string.h>

enum
{
  SIDE = 7,
  BAND = SIDE * SIDE,
  CENTRE = SIDE / 2
};

static char *messages;
static float *bands; /* The input, and below it the response to each form. */

static void
write_impulse (const char *path)
{
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_printf (text, "P2\n%d %d\n255\n", SIDE, SIDE);
  for (int i = 0; i < SIDE * SIDE; i++)
    g_string_append (text, i == CENTRE * SIDE + CENTRE ? "255\n" : "0\n");
  g_assert_true (g_file_set_contents (path, text->str, -1, NULL));
}

/* One process for all forms, since gegl takes long to start. */
static void
run_gegl (void)
{
  g_autoptr (GString) command = g_string_new ("gegl in.pgm -o out.npy -- nop id=in");
  g_autofree char *bytes = NULL;
  gsize length = 0;
  int count = 1;
  int status = 0;

  write_impulse ("in.pgm");
  for (const Form *form = forms_of_tools; form->name; form++)
    {
      g_assert_true (
          g_file_set_contents_full (form->name, form->text, (gssize)form->length, 0, 0600, NULL));
      g_string_append_printf (command,
                              " over aux=[ ref=in gpu-filter2d kernel-file=%s flip=true"
                              " light=linear precision=float translate y=%d ]",
                              form->name, SIDE * count++);
    }
  g_assert_true (g_spawn_command_line_sync (command->str, NULL, &messages, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  g_assert_true (g_file_get_contents ("out.npy", &bytes, &length, NULL));

  gsize size = sizeof (float) * BAND * count;

  g_assert_cmpuint (length - size, <, 256);
  bands = g_memdup2 (bytes + length - size, size);
}

static void
test_form (gconstpointer data)
{
  const Form *form = data;
  const float *response = bands + BAND * (form - forms_of_tools + 1);
  g_autofree char *prefix = g_strdup_printf (" %s: ", form->name);
  const char *message = strstr (messages, prefix);
  int width = 0;
  int height = 0;
  g_autofree double *kernel = kernel_parse (form->kernel ? form->kernel : "1", &width, &height);

  if (form->kernel
          ? message != NULL
          : !message || !g_strstr_len (message, (gssize)strcspn (message, "\n"), form->cause))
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
  run_gegl ();
  for (const Form *form = forms_of_tools; form->name; form++)
    g_remove (form->name);
  g_remove ("in.pgm");
  g_remove ("out.npy");
  g_rmdir (folder);

  forms_add_tests ("/command/", forms_of_tools, test_form);
  return g_test_run ();
}
