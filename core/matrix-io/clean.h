/* The reader's first step: from bytes in any usual encoding to plain text. */
#pragma once

#include <glib.h>

enum
{
  GGPU_TEXT_MAX_BYTES = 64 << 20
};

/* Gives UTF-8 with \n for each line end, ASCII for typographic signs and spaces, and blanks for
 * comments. Lines keep their numbers. Fails for binary data and for too much text. */
char *ggpu_text_clean (const char *bytes, gsize length, GError **error);

/* Whether the bytes, which may be only a file's first, are text in an encoding that we read. */
gboolean ggpu_text_is_plausible (const char *bytes, gsize length);

/* Fails if `length` is over GGPU_TEXT_MAX_BYTES. */
gboolean ggpu_text_check_length (guint64 length, GError **error);
