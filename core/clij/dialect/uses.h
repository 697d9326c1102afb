/* Finds what a kernel does with an image, also in the file's own macros and functions. */
#pragma once

#include "clij/dialect/tokens.h"

typedef enum
{
  GGPU_USE_WRITTEN = 1,  /* By a placeholder or by OpenCL's write_image functions. */
  GGPU_USE_INDEXED = 2,  /* It is followed by [, */
  GGPU_USE_ASSIGNED = 4, /* and that element is changed. */
} GgpuUse;

/* A file's macros and functions. It borrows the tokens and the aliases. */
typedef struct GgpuUses GgpuUses;

GgpuUses *ggpu_uses_new (const GgpuTokens *tokens, GHashTable *aliases);
void ggpu_uses_free (GgpuUses *uses);

/* The GgpuUse bits of `name` in the code's tokens from `first` up to `end`. */
guint ggpu_uses_find (GgpuUses *uses, int first, int end, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuUses, ggpu_uses_free)
