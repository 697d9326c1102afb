#include "clij/dialect/placeholder.h"

#include "clij/dialect/number.h"

#include <string.h>

typedef struct
{
  const char *prefix;
  const char *suffix; /* After an image's name; NULL if the prefix is the whole word. */
  GgpuGeneration generation;
  GgpuPlaceholderKind kind;
  int dimensions;
} Spelling;

static const Spelling spellings[] = {
  { "DTYPE_IMAGE_IN_2D", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_IMAGE_TYPE, 2 },
  { "DTYPE_IMAGE_IN_3D", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_IMAGE_TYPE, 3 },
  { "DTYPE_IMAGE_OUT_2D", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_IMAGE_TYPE, 2 },
  { "DTYPE_IMAGE_OUT_3D", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_IMAGE_TYPE, 3 },
  { "DTYPE_IN", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_PIXEL_TYPE, 0 },
  { "DTYPE_OUT", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_PIXEL_TYPE, 0 },
  { "WRITE_IMAGE_2D", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_WRITE, 0 },
  { "WRITE_IMAGE_3D", NULL, GGPU_GENERATION_V1, GGPU_PLACEHOLDER_WRITE, 0 },
  { "WRITE_IMAGE", NULL, GGPU_GENERATION_SHARED, GGPU_PLACEHOLDER_WRITE, 0 },
  { "USE_1D", NULL, GGPU_GENERATION_CLESPERANTO, GGPU_PLACEHOLDER_OTHER, 0 },
  { "USE_2D", NULL, GGPU_GENERATION_CLESPERANTO, GGPU_PLACEHOLDER_OTHER, 0 },
  { "USE_3D", NULL, GGPU_GENERATION_CLESPERANTO, GGPU_PLACEHOLDER_OTHER, 0 },
  { "IMAGE_", "_PIXEL_TYPE", GGPU_GENERATION_SHARED, GGPU_PLACEHOLDER_PIXEL_TYPE, 0 },
  { "IMAGE_", "_TYPE", GGPU_GENERATION_SHARED, GGPU_PLACEHOLDER_IMAGE_TYPE, 0 },
  { "CONVERT_", "_PIXEL_TYPE", GGPU_GENERATION_SHARED, GGPU_PLACEHOLDER_OTHER, 0 },
  { "POS_", "_TYPE", GGPU_GENERATION_SHARED, GGPU_PLACEHOLDER_OTHER, 0 },
  { "POS_", "_INSTANCE", GGPU_GENERATION_SHARED, GGPU_PLACEHOLDER_OTHER, 0 },
  { "READ_", "_IMAGE", GGPU_GENERATION_CLIJ2, GGPU_PLACEHOLDER_OTHER, 0 },
  { "WRITE_", "_IMAGE", GGPU_GENERATION_CLIJ2, GGPU_PLACEHOLDER_WRITE, 0 },
};

/* These say only that the file is in the dialect. READ_PIXEL is not among them, since plain OpenCL
 * C often has a function or a macro of that name. */
static const char *const shared_words[] = {
  "READ_IMAGE",           "READ_IMAGE_2D",       "READ_IMAGE_3D",
  "CONVERT_DTYPE_IN",     "CONVERT_DTYPE_OUT",   "GET_IMAGE_WIDTH",
  "GET_IMAGE_HEIGHT",     "GET_IMAGE_DEPTH",     "GET_IMAGE_IN_WIDTH",
  "GET_IMAGE_IN_HEIGHT",  "GET_IMAGE_IN_DEPTH",  "GET_IMAGE_OUT_WIDTH",
  "GET_IMAGE_OUT_HEIGHT", "GET_IMAGE_OUT_DEPTH", NULL,
};

static gboolean
spelling_match (const Spelling *spelling, const char *word, GgpuPlaceholder *placeholder)
{
  if (!spelling->suffix)
    {
      placeholder->is_output = strstr (word, "_OUT") != NULL;
      return g_str_equal (word, spelling->prefix);
    }

  const gsize around = strlen (spelling->prefix) + strlen (spelling->suffix);
  if (!g_str_has_prefix (word, spelling->prefix) || !g_str_has_suffix (word, spelling->suffix)
      || strlen (word) <= around)
    return FALSE;

  placeholder->image = word + strlen (spelling->prefix);
  placeholder->image_length = (int)(strlen (word) - around);
  placeholder->is_output = ggpu_name_is_output (word);
  return TRUE;
}

static gboolean
is_type_switch (const char *word)
{
  if (!g_str_has_prefix (word, "USE_"))
    return FALSE;

  for (int type = 0; type <= GEGL_GPU_TYPE_DOUBLE; type++)
    if (g_ascii_strcasecmp (word + strlen ("USE_"), ggpu_number_type (type)->name) == 0)
      return TRUE;
  return FALSE;
}

GgpuPlaceholder
ggpu_placeholder_read (const char *word)
{
  if (!g_ascii_isupper (*word))
    return (GgpuPlaceholder){ 0 };
  if (g_strv_contains (shared_words, word))
    return (GgpuPlaceholder){ .generation = GGPU_GENERATION_SHARED };

  for (gsize i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      GgpuPlaceholder placeholder = {
        .generation = spellings[i].generation,
        .kind = spellings[i].kind,
        .dimensions = spellings[i].dimensions,
      };

      if (spelling_match (&spellings[i], word, &placeholder))
        return placeholder;
    }
  return (GgpuPlaceholder){
    .generation = is_type_switch (word) ? GGPU_GENERATION_CLESPERANTO : GGPU_GENERATION_NONE,
  };
}

char *
ggpu_placeholder_dup_image (const GgpuPlaceholder *placeholder)
{
  return g_strndup (placeholder->image, placeholder->image_length);
}

gboolean
ggpu_name_is_input (const char *name)
{
  return strstr (name, "src") || strstr (name, "input");
}

gboolean
ggpu_name_is_output (const char *name)
{
  return strstr (name, "dst") || strstr (name, "destination") || strstr (name, "output");
}

const char *
ggpu_generation_name (GgpuGeneration generation)
{
  static const char *const names[] = {
    [GGPU_GENERATION_NONE] = "plain OpenCL C",
    [GGPU_GENERATION_V1] = "CLIJ",
    [GGPU_GENERATION_CLIJ2] = "CLIJ2",
    [GGPU_GENERATION_CLESPERANTO] = "clEsperanto",
  };

  return names[generation];
}
