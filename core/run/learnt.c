#include "run/learnt.h"

#include "cl/cache.h"
#include "run/exit-guard.h"
#include "util/system.h"

#include <string.h>

enum
{
  SECONDS_BETWEEN_SAVES = 60
};

static struct
{
  GMutex mutex;
  GgpuPolicy policy;
  const GgpuDevice *device;
  gboolean has_news;
  gint64 saved;
} learnt;

static gint64
date_now (void)
{
  return g_get_real_time () / G_USEC_PER_SEC;
}

/* Linux names the model in a file, and Windows in a variable. */
static char *
processor_describe (void)
{
  g_autoptr (GRegex) model = g_regex_new ("^(model name|CPU part).*", G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *text = NULL;

  if (g_file_get_contents ("/proc/cpuinfo", &text, NULL, NULL)
      && g_regex_match (model, text, 0, &match))
    return g_match_info_fetch (match, 0);

  const char *name = g_getenv ("PROCESSOR_IDENTIFIER");

  return g_strdup (name ? name : "");
}

static char *
key_new (const GgpuDevice *device)
{
  const char *simd = g_getenv ("GEGL_GPU_SIMD");
  g_autofree char *processor = processor_describe ();
  g_autofree char *rest
      = g_strdup_printf ("%s, %s, %s, %d, %d", GGPU_VERSION, processor, simd ? simd : "",
                         device->is_mapped, (int)sizeof (GgpuCosts));

  return ggpu_cache_key (device, "costs", rest);
}

static GgpuPolicy *
file_read (const char *key)
{
  g_autoptr (GBytes) bytes = ggpu_cache_load (key);
  g_autofree GgpuPolicy *stored = g_new0 (GgpuPolicy, 1);
  GgpuPolicy *policy = g_new0 (GgpuPolicy, 1);

  if (bytes)
    {
      stored->n_kinds = (int)MIN (g_bytes_get_size (bytes) / sizeof (GgpuCosts), GGPU_MOST_KINDS);
      memcpy (stored->costs, g_bytes_get_data (bytes, NULL), stored->n_kinds * sizeof (GgpuCosts));
    }
  ggpu_policy_merge (policy, stored, date_now ());
  return policy;
}

GgpuPolicy *
ggpu_learnt_read (const GgpuDevice *device)
{
  g_autofree char *key = key_new (device);

  return file_read (key);
}

/* Of two processes that save at the same moment, one's news is lost. */
static void
learnt_save (void)
{
  g_mutex_lock (&learnt.mutex);

  const GgpuDevice *device = learnt.device;
  g_autofree GgpuPolicy *policy
      = learnt.has_news ? g_memdup2 (&learnt.policy, sizeof learnt.policy) : NULL;

  learnt.has_news = FALSE;
  g_mutex_unlock (&learnt.mutex);
  if (!policy)
    return;

  g_autofree char *key = key_new (device);
  g_autofree GgpuPolicy *stored = file_read (key);

  ggpu_policy_merge (policy, stored, date_now ());
  ggpu_cache_store (key, (const guint8 *)policy->costs, policy->n_kinds * sizeof (GgpuCosts));
}

static gpointer
learnt_save_in_background (gpointer unused)
{
  learnt_save ();
  return NULL;
}

void
ggpu_learnt_load (const GgpuDevice *device)
{
  g_autofree GgpuPolicy *policy = ggpu_learnt_read (device);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&learnt.mutex);

  if (learnt.device == device)
    return;
  if (!learnt.device)
    {
      ggpu_policy_merge (policy, &learnt.policy, date_now ());
      ggpu_system_at_exit (learnt_save);
    }
  learnt.policy = *policy;
  learnt.device = device;
  learnt.saved = date_now ();
}

GgpuChoice
ggpu_learnt_choose (const GgpuWork *work, gboolean is_started)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&learnt.mutex);

  return ggpu_policy_choose (&learnt.policy, work, is_started);
}

void
ggpu_learnt_record (const GgpuWork *work, GgpuChoice choice, double seconds)
{
  const gint64 now = date_now ();

  g_mutex_lock (&learnt.mutex);

  const gboolean saves = learnt.device && ABS (now - learnt.saved) >= SECONDS_BETWEEN_SAVES;

  ggpu_policy_record (&learnt.policy, work, choice, seconds, now);
  learnt.has_news = TRUE;
  learnt.saved = saves ? now : learnt.saved;
  g_mutex_unlock (&learnt.mutex);
  if (saves)
    ggpu_exit_guard_spawn ("gegl-gpu save", learnt_save_in_background, NULL);
}
