/* Makes the OpenCL program for one kernel of a script and the kinds of its images.
 *
 * No size is compiled in. A buffer that a placeholder gets starts with a header, whose last 16
 * bytes are an int4 of its width, height and depth. The kernel gains a first statement that steps
 * over the header, so the user's code sees a pointer to packed pixels. */
#pragma once

#include "clij/dialect/script.h"

/* The properties of an image that a program is compiled for. */
typedef struct
{
  GeglGpuType type;
  int channels;
  GeglGpuLayout layout;
  gboolean is_object;
} GgpuImageForm;

/* Sets the layout and storage of `form`, as far as the parameter leaves them open. */
void ggpu_form_place (GgpuImageForm *form, const GgpuParameter *parameter, GeglGpuLayout layout,
                      gboolean as_object);

/* 1, 2 or 3. An array has 3. */
int ggpu_form_dimensions (const GgpuImageForm *form);

typedef struct
{
  const GgpuScript *script;
  const GgpuSignature *kernel;
  const GgpuImageForm *forms; /* One for each parameter; only those of images are read. */
  const char *const *defines; /* Checked by ggpu_defines_check(). May be NULL. */
  const char *guard; /* Optional: a work-item beyond this image's width or height does nothing. */
  int header_size;   /* A multiple of 16 bytes. */
  gboolean hides_slices; /* See kernels/clij/slices.h. */
} GgpuAssembly;

/* The user's lines keep their numbers and their file's name. */
char *ggpu_assemble (const GgpuAssembly *assembly);

/* A copy of the compiler's log for `program`, with the user's file and lines. NVIDIA's compiler
 * ignores #line. */
char *ggpu_log_relocate (const char *log, const char *program, const GgpuScript *script);

/* Each must be NAME or NAME=VALUE, on one line. */
gboolean ggpu_defines_check (const char *const *defines, GError **error);
