/* libFuzzer's entry: reads any text as a file of kernels, and assembles each kernel that it finds.
 */
#include "cl/source.h"
#include "clij/dialect/assemble.h"

#include <string.h>

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

/* In place of the embedded header, which is the same for every input. */
void
ggpu_source_append (GString *source, const char *name)
{
}

static int
count_lines (const char *text)
{
  int count = 0;

  while ((text = strchr (text, '\n')))
    text++, count++;
  return count;
}

static void
assemble (const GgpuScript *script, const GgpuSignature *kernel, gsize seed)
{
  g_autofree GgpuImageForm *forms = g_new0 (GgpuImageForm, kernel->n_parameters + 1);

  for (int i = 0; i < kernel->n_parameters; i++, seed++)
    {
      forms[i] = (GgpuImageForm){ .type = seed % (GEGL_GPU_TYPE_DOUBLE + 1),
                                  .channels = (int)(seed % 4) + 1 };
      ggpu_form_place (&forms[i], &kernel->parameters[i], seed / 4 % 4, seed % 3 == 0);
    }

  const GgpuAssembly assembly = { script, kernel, forms, .header_size = 128 };
  g_autofree char *program = ggpu_assemble (&assembly);
  const char *own = strstr (program, "#line 1 \"f.cl\"\n");

  /* The user's lines keep their numbers. */
  g_assert (own && count_lines (own) == count_lines (script->text) + 2);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GgpuScript) script
      = ggpu_script_new ("f.cl", (const char *)data, (gssize)size, &error);
  g_autofree const char **names = script ? ggpu_script_list (script) : NULL;

  g_assert (!script != !error);
  for (int i = 0; names && names[i] && i < 3; i++)
    {
      g_clear_error (&error);

      const GgpuSignature *kernel = ggpu_script_find (script, names[i], &error);
      if (kernel)
        assemble (script, kernel, size);
      else
        g_assert (g_utf8_validate (error->message, -1, NULL));
    }
  return 0;
}
