#include "cli/apply/draft.h"

#include "cli/apply/picture.h"
#include "util/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

static GMutex mutex;
static GSList *drafts;
static sigset_t endings;

/* Its writer may create the file between the two calls, but only once. */
static void
draft_remove (gpointer data, gpointer unused)
{
  const GgpuDraft *draft = data;

  do
    g_unlink (draft->path);
  while (g_rmdir (draft->folder) != 0 && g_file_test (draft->path, G_FILE_TEST_EXISTS)
         && g_unlink (draft->path) == 0);
}

/* A thread and not a handler, since OpenCL drivers install handlers of their own. */
static gpointer
ending_await (gpointer unused)
{
  int number;

  sigwait (&endings, &number);
  g_mutex_lock (&mutex);
  g_slist_foreach (drafts, draft_remove, NULL);
  (void)signal (number, SIG_DFL);
  pthread_sigmask (SIG_UNBLOCK, &endings, NULL);
  (void)raise (number);
  return NULL;
}

void
ggpu_drafts_guard (void)
{
  static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
  sigset_t blocked;

  sigemptyset (&endings);
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    if (signal (numbers[i], SIG_DFL) == SIG_IGN)
      (void)signal (numbers[i], SIG_IGN); /* As nohup wants. */
    else
      sigaddset (&endings, numbers[i]);

  /* These two then make a write fail, and no more. */
  blocked = endings;
  sigaddset (&blocked, SIGXFSZ);
  sigaddset (&blocked, SIGPIPE);
  pthread_sigmask (SIG_BLOCK, &blocked, NULL);
  g_thread_unref (g_thread_new ("gegl-gpu signals", ending_await, NULL));
}

GgpuDraft *
ggpu_draft_new (const char *output, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autofree char *parent = g_path_get_dirname (output);
  g_autofree char *folder = g_build_filename (parent, ".gegl-gpu-XXXXXX", NULL);

  if (!g_mkdtemp (folder))
    {
      ggpu_fail (error, "can't write in %s: %s", parent, g_strerror (errno));
      return NULL;
    }

  GgpuDraft *draft = g_new (GgpuDraft, 1);

  draft->path = g_build_filename (folder, "draft", NULL);
  draft->folder = g_steal_pointer (&folder);
  drafts = g_slist_prepend (drafts, draft);
  return draft;
}

gboolean
ggpu_output_check (const char *output, gboolean may_replace, GError **error)
{
  GStatBuf status;

  if (g_lstat (output, &status) != 0)
    return TRUE;
  if (!S_ISREG (status.st_mode) && !S_ISLNK (status.st_mode))
    return ggpu_fail (error, "%s exists, and is not a plain file", output);
  return may_replace
         || ggpu_fail (error, "%s exists; --force replaces it, and --skip-existing passes over it",
                       output);
}

/* Or a power cut could lose both the old file and the new one. It also tells of a failure that a
 * network's file system has put off. */
static gboolean
file_sync (const char *path)
{
  int descriptor = g_open (path, O_WRONLY | O_CLOEXEC, 0);
  gboolean is_synced = descriptor >= 0 && g_fsync (descriptor) == 0;

  return descriptor >= 0 && close (descriptor) == 0 && is_synced;
}

gboolean
ggpu_draft_publish (const GgpuDraft *draft, const char *output, gboolean may_replace,
                    GError **error)
{
  GStatBuf old;

  if (!file_sync (draft->path))
    return ggpu_fail (error, GGPU_CANT_WRITE, g_strerror (errno));
  if (g_stat (output, &old) == 0)
    g_chmod (draft->path, (int)(old.st_mode & ACCESSPERMS));

  /* Under the lock, so that a file system that ignores case can't let two outputs meet. */
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return ggpu_output_check (output, may_replace, error)
         && (g_rename (draft->path, output) == 0
             || ggpu_fail (error, GGPU_CANT_WRITE, g_strerror (errno)));
}

void
ggpu_draft_free (GgpuDraft *draft)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  draft_remove (draft, NULL);
  drafts = g_slist_remove (drafts, draft);
  g_free (draft->folder);
  g_free (draft->path);
  g_free (draft);
}
