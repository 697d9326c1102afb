#include "state.h"

#include <dlfcn.h>
#include <string.h>

RealCl real;
LayerTraits traits;

static GMutex mutex;
static GCond let_go;
static LayerCall held = N_CALLS;
static LayerFault fault;
static LayerCounts counts;
static GHashTable *objects;
static guint64 bytes;

__attribute__ ((constructor)) static void
layer_init (void)
{
  static const GDebugKey names[] = {
    { "gpu", TRAIT_GPU },           { "small", TRAIT_SMALL }, { "renamed", TRAIT_RENAMED },
    { "updated", TRAIT_UPDATED },   { "idle", TRAIT_IDLE },   { "inexact", TRAIT_INEXACT },
    { "broken", TRAIT_BROKEN },     { "lame", TRAIT_LAME },   { "forgetful", TRAIT_FORGETFUL },
    { "garbling", TRAIT_GARBLING }, { "slow", TRAIT_SLOW },   { "embedded", TRAIT_EMBEDDED },
    { "amd", TRAIT_AMD },           { "intel", TRAIT_INTEL }, { "nvidia", TRAIT_NVIDIA },
    { "boastful", TRAIT_BOASTFUL },
  };
  void *loader = dlopen ("libOpenCL.so.1", RTLD_NOW);

  if (!loader)
    g_error ("%s", dlerror ());
#define FIND(name) *(void **)&real.name = dlsym (loader, "cl" #name);
  LAYER_CALLS (FIND)
#undef FIND
  traits = g_parse_debug_string (g_getenv ("GEGL_GPU_TEST_LAYER"), names, G_N_ELEMENTS (names));
  objects = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}

cl_int
call_begin (LayerCall call)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  int nth = ++counts.calls[call];

  while (held == call)
    g_cond_wait (&let_go, &mutex);
  if (fault.nth == 0 || call != fault.call || (fault.lasting ? nth < fault.nth : nth != fault.nth))
    return CL_SUCCESS;
  counts.faults++;
  return fault.status;
}

gboolean
fault_is_late (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return fault.late;
}

void
band_count (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  counts.bands++;
}

gpointer
object_add (gpointer handle, const Object *object)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  if (!handle)
    return NULL;
  g_hash_table_insert (objects, handle, g_memdup2 (object, sizeof *object));
  counts.objects++;
  counts.events += object->is_event;
  bytes += object->bytes;
  counts.most_bytes = MAX (counts.most_bytes, bytes);
  return handle;
}

/* With the mutex held. */
static Object *
object_find (gpointer handle)
{
  Object *object = g_hash_table_lookup (objects, handle);

  if (!object)
    g_error ("the OpenCL object %p was never created, or is released", handle);
  return object;
}

Object
object_get (gpointer handle)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return *object_find (handle);
}

void
object_retain (gpointer handle)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  object_find (handle)->retains++;
}

void
object_release (gpointer handle)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  Object *object = object_find (handle);

  if (object->retains-- > 0)
    return;
  counts.objects--;
  counts.events -= object->is_event;
  bytes -= object->bytes;
  g_hash_table_remove (objects, handle);
}

gboolean
status_refuses (cl_int status, cl_int *result)
{
  if (result)
    *result = status;
  return status != CL_SUCCESS;
}

cl_int
info_answer (gconstpointer answer, size_t answer_size, size_t size, void *value, size_t *size_out)
{
  if (value && size < answer_size)
    return CL_INVALID_VALUE;
  if (value)
    memcpy (value, answer, answer_size);
  if (size_out)
    *size_out = answer_size;
  return CL_SUCCESS;
}

static void
set_fault (const LayerFault *next)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  fault = *next;
  counts.faults = 0;
  memset (counts.calls, 0, sizeof counts.calls);
}

static LayerCounts
get_counts (void)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return counts;
}

static void
hold (LayerCall call)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  held = call;
  g_cond_broadcast (&let_go);
}

const LayerControls layer_controls = { set_fault, get_counts, hold };
