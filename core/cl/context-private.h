/* What a context keeps for the rest of core/cl to reuse: programs, memory, queues and slots. */
#pragma once

#include "cl/context.h"
#include "cl/pool.h"
#include "cl/program.h"

enum
{
  GGPU_SLOT_SIZE = 2 << 20, /* Pinning costs about a millisecond for each of these. */
  GGPU_MOST_SLOTS = 48,
};

/* Pinned host memory, which the bus moves several times faster than any other. */
typedef struct
{
  cl_mem handle;
  guint8 *data;
} GgpuSlot;

struct GgpuContext
{
  const GgpuDevice *device;
  cl_context handle;
  guint64 budget;
  GgpuPool *pool;

  cl_command_queue slot_queue; /* Maps and unmaps the slots. */
  GAsyncQueue *idle_queues[2]; /* Without and with profiling. */
  GAsyncQueue *idle_slots;

  GMutex programs_mutex;
  GHashTable *programs; /* By definitions and file. */
};

/* The embedded `file` after the text `definitions`. The context owns it. Without
 * `may_build`, a program that it lacks is GGPU_ERROR_NOT_READY. */
GgpuProgram *ggpu_context_program (GgpuContext *context, const char *file, const char *definitions,
                                   gboolean may_build, gboolean *compiled, GError **error);

/* An in-order queue. It is given back empty, or released if a command failed. Only the events of a
 * timed one have times, which doubles a driver's work for each command. */
cl_command_queue ggpu_context_take_queue (GgpuContext *context, gboolean is_timed, GError **error);
void ggpu_context_give_queue (GgpuContext *context, gboolean is_timed, cl_command_queue queue);

GgpuSlot *ggpu_context_take_slot (GgpuContext *context, GError **error);
void ggpu_context_give_slot (GgpuContext *context, GgpuSlot *slot);

/* Runs a small kernel whose answer is known. */
gboolean ggpu_context_probe (GgpuContext *context, GError **error);
