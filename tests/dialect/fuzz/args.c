/* libFuzzer's entry: reads any text as the `args` of a kernel with numbers of many types. */
#include "clij/dialect/args-reader.h"
#include "clij/dialect/script.h"
#include "clij/dialect/value.h"

#include <math.h>

int LLVMFuzzerTestOneInput (const guint8 *data, gsize size);

static const char source[] = "kernel void one (IMAGE_dst_TYPE dst, half a) {}\n"
                             "kernel void two (char a, double16 b) {}\n"
                             "kernel void three (ulong a, float3 b, short2 c) {}\n";

static void
read_for (const GgpuSignature *kernel, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GArray) args = ggpu_args_read (text, kernel, &error);

  for (guint i = 0; !error && i < args->len; i++)
    {
      const GeglGpuArg *arg = &g_array_index (args, GeglGpuArg, i);
      const GgpuParameter *parameter = &kernel->parameters[ggpu_signature_find (kernel, arg->name)];
      g_autoptr (GBytes) value = ggpu_value_new (arg, parameter, FALSE, &error);

      for (int lane = 0; value && lane < parameter->length; lane++)
        g_assert (isfinite (
            ggpu_number_to_double (parameter->type, g_bytes_get_data (value, NULL), lane)));
    }
  g_assert (!error || g_utf8_validate (error->message, -1, NULL));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, gsize size)
{
  static GgpuScript *script;
  g_autofree char *text = g_strndup (size ? (const char *)data : "", size);

  if (!script)
    script = ggpu_script_new ("f.cl", source, -1, NULL);
  for (guint i = 0; i < script->kernels->len; i++)
    read_for (script->kernels->pdata[i], text);
  return 0;
}
