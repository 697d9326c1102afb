/* Recognises CLIJ's placeholders, such as READ_IMAGE or IMAGE_src_TYPE, by their spelling. */
#pragma once

#include <glib.h>

/* The version of CLIJ's dialect. If a file has placeholders of several, the last in this list
 * wins. */
typedef enum
{
  GGPU_GENERATION_NONE,   /* Plain OpenCL C. */
  GGPU_GENERATION_SHARED, /* Of a placeholder in several versions; never of a file. */
  GGPU_GENERATION_V1,
  GGPU_GENERATION_CLIJ2,
  GGPU_GENERATION_CLESPERANTO,
} GgpuGeneration;

typedef enum
{
  GGPU_PLACEHOLDER_OTHER,
  GGPU_PLACEHOLDER_IMAGE_TYPE,
  GGPU_PLACEHOLDER_PIXEL_TYPE,
  GGPU_PLACEHOLDER_WRITE,
} GgpuPlaceholderKind;

typedef struct
{
  GgpuGeneration generation;
  GgpuPlaceholderKind kind;
  const char *image; /* The name inside the word, not terminated, or NULL. */
  int image_length;
  gboolean is_output; /* It is about an output, by that name or by v1's OUT. */
  int dimensions;     /* Of v1's image types; otherwise 0. */
} GgpuPlaceholder;

/* For a word that is no placeholder, the generation is GGPU_GENERATION_NONE. */
GgpuPlaceholder ggpu_placeholder_read (const char *word);

/* A copy of the name inside it, or NULL. */
char *ggpu_placeholder_dup_image (const GgpuPlaceholder *placeholder);

gboolean ggpu_name_is_input (const char *name);
gboolean ggpu_name_is_output (const char *name);

const char *ggpu_generation_name (GgpuGeneration generation);
