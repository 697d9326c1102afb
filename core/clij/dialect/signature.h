/* A kernel's name and parameters, read from its source. */
#pragma once

#include "clij/dialect/number.h"
#include "clij/dialect/tokens.h"

typedef enum
{
  GGPU_PARAMETER_NUMBER,      /* A scalar or a vector. */
  GGPU_PARAMETER_STRUCT,      /* Anything else that is passed by value. */
  GGPU_PARAMETER_PLACEHOLDER, /* An image of the dialect: a buffer or an image object. */
  GGPU_PARAMETER_OBJECT,      /* image2d_t and its kin. */
  GGPU_PARAMETER_POINTER,     /* To global or constant memory. */
  GGPU_PARAMETER_LOCAL,
  GGPU_PARAMETER_SAMPLER,
} GgpuParameterKind;

typedef struct
{
  char *name;
  char *declaration; /* As written, on one line. */
  GgpuParameterKind kind;

  /* A number, or what a pointer points to. `length` is 1 for a scalar, and 0 if the type is unknown
   * or is the pixel type of the image parameter `pixel_of`, which is otherwise -1. */
  GeglGpuType type;
  int length;
  int pixel_of;

  gboolean is_output;   /* The kernel may write what it points to. */
  gboolean is_indexed;  /* The kernel follows it with [. */
  gboolean is_constant; /* It points to constant memory. */
  GeglGpuLayout layout; /* Of an object, and of a placeholder if `has_layout`. */
  gboolean has_layout;
} GgpuParameter;

typedef struct
{
  char *name;
  int line;
  GgpuParameter *parameters;
  int n_parameters;
  char *problem; /* Why the parameters can't be read, or NULL. */

  /* The image parameters that give DTYPE_IN and DTYPE_OUT their types, or -1. */
  int main_input;
  int main_output;

  int body_open; /* The indices of its braces among the code's tokens. */
  int body_close;
} GgpuSignature;

/* Every kernel definition, in order. Definitions under #if and #else may share a name. */
GPtrArray *ggpu_signatures_read (const GgpuTokens *tokens);

/* The index of a parameter, or -1. */
int ggpu_signature_find (const GgpuSignature *signature, const char *name);

/* The image parameter whose type a placeholder about `name` has: the one of that name, or else the
 * main input or output. `name` may be NULL. -1 if the kernel has no image. */
int ggpu_signature_find_type_source (const GgpuSignature *signature, const char *name,
                                     gboolean is_output);

/* "name (type a, type b)". */
char *ggpu_signature_to_string (const GgpuSignature *signature);

gboolean ggpu_parameter_is_image (const GgpuParameter *parameter);
