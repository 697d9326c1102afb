#include "clij/dialect/script.h"

#include "util/error.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <string.h>

static void
script_clear (gpointer data)
{
  GgpuScript *script = data;

  g_clear_pointer (&script->kernels, g_ptr_array_unref);
  ggpu_tokens_clear (&script->tokens);
  g_free (script->text);
  g_free (script->name);
}

/* Adds a bit to `signs` for each generation whose placeholders appear. */
static void
script_survey (GgpuScript *script, const GArray *tokens, guint *signs)
{
  static const char *const launch_words[] = { "get_global_size",   "get_global_offset",
                                              "get_local_id",      "get_local_size",
                                              "get_group_id",      "get_num_groups",
                                              "barrier",           "reqd_work_group_size",
                                              "wait_group_events", NULL };

  for (guint i = 0; i < tokens->len; i++)
    {
      const char *word = ggpu_token_at (tokens, (int)i)->text;

      *signs |= 1U << ggpu_placeholder_read (word).generation;
      script->sees_launch |= g_strv_contains (launch_words, word);
      script->interpolates |= g_str_equal (word, "CLK_FILTER_LINEAR");
      script->calls_objects |= g_str_has_prefix (word, "read_image")
                               || g_str_has_prefix (word, "write_image")
                               || g_str_has_prefix (word, "get_image_");
    }
}

/* A USE_ macro alone means nothing: plain OpenCL C has switches of such names too. */
static GgpuGeneration
generation_from_signs (guint signs)
{
  const GgpuGeneration strongest = g_bit_nth_msf (signs, -1);

  if (!(signs & ~(1U << GGPU_GENERATION_NONE | 1U << GGPU_GENERATION_CLESPERANTO)))
    return GGPU_GENERATION_NONE;
  return strongest == GGPU_GENERATION_SHARED ? GGPU_GENERATION_CLESPERANTO : strongest;
}

/* A driver would look for the file in the current folder, which may be a stranger's, and the
 * program cache would not see it change. */
static gboolean
script_refuse_includes (const GgpuScript *script, GError **error)
{
  const GArray *lines = script->tokens.directives;

  for (int i = 0; i < (int)lines->len; i++)
    if (ggpu_token_is (lines, i, "include") && (i == 0 || ggpu_token_is (lines, i - 1, "\n")))
      {
        ggpu_fail (error, _ ("%s:%d: #include is not supported; paste that file's text here"),
                   script->name, ggpu_token_at (lines, i)->line);
        return FALSE;
      }
  return TRUE;
}

GgpuScript *
ggpu_script_new (const char *name, const char *text, gssize length, GError **error)
{
  static const char byte_order_mark[] = "\xef\xbb\xbf";
  const gsize size = length < 0 ? strlen (text) : (gsize)length;
  g_autoptr (GgpuScript) script = g_atomic_rc_box_new0 (GgpuScript);
  guint signs = 0;

  script->name = g_utf8_make_valid (name, -1);
  if (size > GGPU_SCRIPT_MAX_SIZE || (size && strnlen (text, size) < size))
    {
      ggpu_fail (error, _ ("%s is not a UTF-8 text of at most 4 MiB"), script->name);
      return NULL;
    }

  g_autofree char *copy = g_strndup (size ? text : "", size);
  script->text = g_strdup (
      g_str_has_prefix (copy, byte_order_mark) ? copy + strlen (byte_order_mark) : copy);
  script->tokens = ggpu_tokens_read (script->text);
  script->kernels = ggpu_signatures_read (&script->tokens);
  if (!script_refuse_includes (script, error))
    return NULL;
  if (script->kernels->len == 0)
    {
      ggpu_fail (error, _ ("%s has no function of the form “__kernel void name (…) { … }”"),
                 script->name);
      return NULL;
    }

  script_survey (script, script->tokens.code, &signs);
  script_survey (script, script->tokens.directives, &signs);
  script->generation = generation_from_signs (signs);
  return g_steal_pointer (&script);
}

GgpuScript *
ggpu_script_new_from_file (const char *name, const char *path, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *text = NULL;
  const char *problem = NULL;
  GStatBuf status;
  gsize size;

  if (g_stat (path, &status) != 0)
    problem = g_strerror (errno);
  else if (!S_ISREG (status.st_mode) || status.st_size > GGPU_SCRIPT_MAX_SIZE)
    problem = _ ("it is not a file of at most 4 MiB");
  else if (!g_file_get_contents (path, &text, &size, &cause))
    problem = cause->message;
  else
    return ggpu_script_new (name, text, (gssize)size, error);

  g_autofree char *shown = g_filename_display_name (name);
  ggpu_fail (error, _ ("Can't read %s: %s"), shown, problem);
  return NULL;
}

GgpuScript *
ggpu_script_ref (const GgpuScript *script)
{
  return g_atomic_rc_box_acquire ((GgpuScript *)script);
}

void
ggpu_script_unref (GgpuScript *script)
{
  g_atomic_rc_box_release_full (script, script_clear);
}

const char **
ggpu_script_list (const GgpuScript *script)
{
  const char **names = g_new0 (const char *, script->kernels->len + 1);
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0, count = 0; i < script->kernels->len; i++)
    {
      const GgpuSignature *kernel = script->kernels->pdata[i];

      if (g_hash_table_add (seen, kernel->name))
        names[count++] = kernel->name;
    }
  return names;
}

static gboolean
signatures_agree (const GgpuSignature *one, const GgpuSignature *other)
{
  g_autofree char *one_text = ggpu_signature_to_string (one);
  g_autofree char *other_text = ggpu_signature_to_string (other);

  return g_str_equal (one_text, other_text);
}

/* `name` is that of a kernel. */
static const GgpuSignature *
script_find_readable (const GgpuScript *script, const char *name, GError **error)
{
  const GgpuSignature *found = NULL;

  for (guint i = 0; i < script->kernels->len; i++)
    {
      const GgpuSignature *kernel = script->kernels->pdata[i];
      const char *problem = kernel->problem;

      if (!g_str_equal (kernel->name, name))
        continue;
      if (!found)
        found = kernel;
      if (!problem && !signatures_agree (found, kernel))
        problem = _ ("it is defined twice, with different parameters");
      if (problem)
        {
          ggpu_fail (error, "%s:%d: %s: %s", script->name, kernel->line, name, problem);
          return NULL;
        }
    }
  return found;
}

const GgpuSignature *
ggpu_script_find (const GgpuScript *script, const char *function, GError **error)
{
  g_autofree const char **names = ggpu_script_list (script);
  const gboolean named = function && *function;

  if (named ? g_strv_contains (names, function) : names[0] && !names[1])
    return script_find_readable (script, named ? function : names[0], error);

  g_autofree char *list = g_strjoinv (", ", (char **)names);
  g_autofree char *shown = g_utf8_make_valid (named ? function : "", -1);
  if (named)
    ggpu_fail (error, _ ("%s has no kernel “%s”. It has: %s"), script->name, shown, list);
  else
    ggpu_fail (error, _ ("%s has several kernels. Choose a function: %s"), script->name, list);
  return NULL;
}
