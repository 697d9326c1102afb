/* An output appears whole or not at all. It is written as a draft, in a hidden folder of its own
 * beside its final place, and then renamed. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct
{
  char *folder;
  char *path; /* To be made by the caller. */
} GgpuDraft;

/* Call before any thread starts. Ctrl-C and its like then remove all drafts before they end the
 * process. */
void ggpu_drafts_guard (void);

GgpuDraft *ggpu_draft_new (const char *output, GError **error);

/* A file that it replaces hands on its permissions. */
gboolean ggpu_draft_publish (const GgpuDraft *draft, const char *output, gboolean may_replace,
                             GError **error);

/* Removes what is left of it. */
void ggpu_draft_free (GgpuDraft *draft);

/* Fails if something is there that may not be replaced. */
gboolean ggpu_output_check (const char *output, gboolean may_replace, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuDraft, ggpu_draft_free)
