/* A position in text from clean.h, the numbers found there, and errors that name the place. */
#pragma once

#include "util/error.h"

#include <string.h>

#define GGPU_BLANKS " \t"
#define GGPU_SPACES " \t\n"
#define GGPU_QUOTES "\"'"
#define GGPU_OPENERS "[{("
#define GGPU_CLOSERS "]})"
#define GGPU_WORD_ENDS GGPU_SPACES ",;" GGPU_OPENERS GGPU_CLOSERS

typedef struct
{
  const char *text;
  const char *at;
  GError **error;
} GgpuScanner;

static inline gboolean
ggpu_is_one_of (char c, const char *set)
{
  return c && strchr (set, c);
}

static inline const char *
ggpu_skip (const char *at, const char *set)
{
  return at + strspn (at, set);
}

static inline const char *
ggpu_find (const char *at, const char *set)
{
  return at + strcspn (at, set);
}

/* These give the end of what starts at `at`, or NULL if it doesn't. The value may be infinite or
 * NaN. A number is a literal or a fraction of two. A side too large for an int is G_MAXINT. */
const char *ggpu_scan_literal (const char *at, gboolean decimal_comma, double *value);
const char *ggpu_scan_number (const char *at, gboolean decimal_comma, double *value);
const char *ggpu_scan_side (const char *at, int *side);

/* Whether the comma has a digit on each side, as a decimal mark has. */
gboolean ggpu_comma_is_tight (const char *text, const char *comma);

/* Sets GGPU_ERROR_SETTINGS for a place in the text, and returns FALSE. */
gboolean ggpu_scanner_fail (const GgpuScanner *scanner, const char *place, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
/* These three set that error with a standard message. This one is for the word at `word`, which
 * ends before one of `ends` and should have been a finite number. */
gboolean ggpu_scanner_fail_word (const GgpuScanner *scanner, const char *word, const char *ends);
/* For the rest of the line, which should not be there. */
gboolean ggpu_scanner_fail_unexpected (const GgpuScanner *scanner);
gboolean ggpu_scanner_fail_commas (const GgpuScanner *scanner, const char *place);
