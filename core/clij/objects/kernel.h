/* A kernel of a script, with its arguments and the programs compiled for it so far. */
#pragma once

#include "clij/objects/image.h"

/* The kernel as compiled for one combination of images. */
typedef struct
{
  GeglGpuKernelInfo info;
  GgpuProgram *program;
  cl_kernel handle;
  guint64 local_memory; /* That its body declares. */
  GError *error;        /* If it doesn't compile. */
} GgpuVariant;

struct GeglGpuKernel
{
  GgpuObject object;
  GeglGpuDevice *device;
  GgpuScript *script;
  const GgpuSignature *signature;
  const char **names;
  GStrv defines;
  gboolean double_as_float;

  /* As in GgpuAssembly. Set them before the first compile. */
  const char *guard;
  gboolean hides_slices;

  GeglGpuArg **args; /* Deep copies, by parameter; NULL where none is set. */
  GHashTable *variants;
};

/* For the images among `args`, which has one or NULL for each parameter. */
const GgpuVariant *ggpu_kernel_variant (GeglGpuKernel *kernel, const GeglGpuArg *const *args,
                                        GError **error);

/* Checks `args` and puts each in its parameter's place in `placed`. */
gboolean ggpu_kernel_place_args (const GeglGpuKernel *kernel, const GeglGpuArg *args, int n_args,
                                 const GeglGpuArg **placed, GError **error);

/* The bytes for the parameter `index`, whose argument is numbers, text or bytes. */
GBytes *ggpu_kernel_value (const GeglGpuKernel *kernel, const GeglGpuArg *const *placed, int index,
                           GError **error);

/* Adds the argument's name to an error's message, and returns FALSE. */
gboolean ggpu_kernel_blame (const GeglGpuKernel *kernel, int index, GError **error);

/* Whether the parameter gets the image's object, and not its buffer. */
gboolean ggpu_parameter_takes_texture (const GgpuParameter *parameter, const GeglGpuImage *image);

void ggpu_argument_free (GeglGpuArg *arg);
