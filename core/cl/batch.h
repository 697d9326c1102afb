/* A batch: one thread's run of commands on one queue, with the memory that they use.
 *
 * The first failure sticks, and later calls do nothing, so callers check once, at the end. No call
 * returns NULL for memory, though a program is NULL after a failure.
 *
 * A dry batch queues nothing: it measures the memory that the same calls on a real batch would
 * take. Nor does it build programs. It lists the missing ones, and carries on with NULL for them.
 */
#pragma once

#include "cl/context-private.h"
#include "cl/stats.h"

typedef struct
{
  GgpuContext *context;
  const GgpuDevice *device;
  cl_command_queue queue; /* NULL in a dry batch. */
  GPtrArray *missing;     /* A dry batch's list of recipes. */
  GError *error;
  guint64 bytes;   /* All the memory that it holds. */
  guint64 largest; /* Its largest buffer. */
  GgpuStats stats;

  GPtrArray *memory;
  GPtrArray *spare;      /* The part of `memory` that later commands may reuse. */
  GPtrArray *transforms; /* What primitives/fft.c keeps for later steps; NULL before the first. */
  GPtrArray *host_data;  /* The GBytes that queued writes still read. */
  GPtrArray *events;     /* Of launches and writes that nobody has waited for. */
  guint n_finished;      /* The events that came before those. */
  cl_ulong launch_ended; /* When the last of them did; 0 leaves the next gap out of the stats. */
} GgpuBatch;

/* An image's width is padded to a multiple of this many pixels, so that each run of that many
 * starts on a multiple of 16 bytes and can be written whole. */
enum
{
  GGPU_IMAGE_RUN = 16
};

/* Pixels on the device. `x` and `y` place them in the picture. */
typedef struct
{
  GgpuMemory *memory;
  int x;
  int y;
  int width;
  int height;
  gsize pixel_size;
  gsize pitch;
  int first_row;        /* No window reaches a row above this one. */
  gboolean is_borrowed; /* Its memory is needed after the plan that reads it. */
} GgpuClImage;

typedef struct
{
  gsize size;
  gboolean is_local;
  gboolean is_absent; /* The kernel has no parameter for it. */
  guint8 bytes[128];
  gconstpointer large; /* In place of `bytes`, if not NULL. */
} GgpuArg;

typedef struct
{
  GgpuProgram *program;
  const char *kernel;
  const GgpuArg *args;
  int n_args;

  /* `items` is rounded up to whole groups. The group shrinks to what the kernel allows, but its
   * width stays a multiple of 8. If it can't, or is fixed, that is GGPU_ERROR_UNSUPPORTED. */
  int items[2];
  int group[2];
  gboolean fixed_group;

  /* Roughly how many scalar operations an item does. Long work is cut into slices along y, by a
   * global offset, so that no launch trips a display's watchdog. A kernel must therefore find its
   * group from get_global_id() and get_local_id(), not from get_group_id(). */
  double cost;
} GgpuLaunch;

#define GGPU_ARGS(array) (array), (int)G_N_ELEMENTS (array)

GgpuBatch *ggpu_batch_new (GgpuContext *context, gboolean is_timed);
GgpuBatch *ggpu_batch_new_dry (GgpuContext *context, GPtrArray *missing);

/* Waits for the commands, frees the batch, adds to `stats` if given, and reports any failure. */
gboolean ggpu_batch_finish (GgpuBatch *batch, GgpuStats *stats, GError **error);

/* Whether commands are being queued: it is not dry, and nothing has failed. */
gboolean ggpu_batch_is_live (const GgpuBatch *batch);

/* Waits for the commands so far, and says whether all went well. */
gboolean ggpu_batch_wait (GgpuBatch *batch);

/* Starts the commands so far, and returns a mark behind them. */
guint ggpu_batch_mark (GgpuBatch *batch);

/* Whether waiting for the commands before a mark would return at once, and that wait. */
gboolean ggpu_batch_has_reached (const GgpuBatch *batch, guint mark);
gboolean ggpu_batch_wait_until (GgpuBatch *batch, guint mark);

/* A further queue for the batch's memory, or NULL after a failure; and draining it, to give it
 * back. */
cl_command_queue ggpu_batch_take_queue (GgpuBatch *batch);
void ggpu_batch_drop_queue (GgpuBatch *batch, cl_command_queue queue);

/* Whether the command has ended, well or badly. If the driver won't say, a wait will tell. */
gboolean ggpu_event_has_ended (cl_event event);

/* Waits for one command and releases its event. If `span` is given, stores when it began and
 * ended, in nanoseconds. */
gboolean ggpu_event_finish (cl_event event, cl_ulong span[2], GError **error);

void ggpu_batch_fail (GgpuBatch *batch, int code, const char *message);

/* Names the method of a step, for the debug line. */
void ggpu_batch_note (GgpuBatch *batch, const char *algorithm);

/* Memory lasts until the batch finishes. Once released, it may serve later commands. */
GgpuMemory *ggpu_batch_alloc (GgpuBatch *batch, guint64 size);
void ggpu_batch_release (GgpuBatch *batch, GgpuMemory *memory);
GgpuClImage ggpu_batch_image (GgpuBatch *batch, int x, int y, int width, int height,
                              gsize pixel_size);

/* New memory with a copy of `data`. */
GgpuMemory *ggpu_batch_upload (GgpuBatch *batch, gconstpointer data, gsize size);

/* Memory with a copy of `data` that no command changes, and that is not released. Equal tables are
 * sent once: a driver empties the queue for each write from ordinary memory. */
GgpuMemory *ggpu_batch_table (GgpuBatch *batch, gconstpointer data, gsize size);

/* Numbers as the device takes them: floats, unless `as_double`. And a table of them. */
GBytes *ggpu_reals_new (const double *values, gsize count, gboolean as_double);
GgpuMemory *ggpu_batch_table_of_reals (GgpuBatch *batch, const double *values, gsize count,
                                       gboolean as_double);

/* Waits for the commands so far and reads. Gives zeros unless the batch is live. */
void ggpu_batch_read (GgpuBatch *batch, GgpuMemory *memory, gpointer data, gsize size);

/* Likewise, but it waits only until `mark`. Later commands run on, and must not use `memory`. */
void ggpu_batch_read_after (GgpuBatch *batch, guint mark, GgpuMemory *memory, gpointer data,
                            gsize size);

/* The text `definitions` and then the embedded `file`, or several with spaces between their names.
 */
GgpuProgram *ggpu_batch_program (GgpuBatch *batch, const char *file, const char *definitions);
GgpuProgram *ggpu_batch_take_recipe (GgpuBatch *batch, char *recipe);

/* The most items that a group of this kernel may have; 0 after a failure. */
gsize ggpu_batch_most_group (GgpuBatch *batch, GgpuProgram *program, const char *kernel);

/* The width for a group of one row: `wanted`, halved until the kernel allows it. */
int ggpu_batch_group_width (GgpuBatch *batch, GgpuProgram *program, const char *kernel, int wanted);

void ggpu_batch_launch (GgpuBatch *batch, const GgpuLaunch *launch);

GgpuArg ggpu_arg_bytes (gconstpointer value, gsize size);
GgpuArg ggpu_arg_large (GBytes *value); /* Which must last until the launch. */
GgpuArg ggpu_arg_int (int value);
GgpuArg ggpu_arg_int2 (int x, int y);
GgpuArg ggpu_arg_int4 (int x, int y, int z, int w);
GgpuArg ggpu_arg_real (double value, gboolean as_double);
GgpuArg ggpu_arg_reals (const double *values, int count, gboolean as_double); /* A vector. */
GgpuArg ggpu_arg_memory (const GgpuMemory *memory); /* NULL gives a null pointer. */
GgpuArg ggpu_arg_local (gsize size);

/* The two arguments that a parameter `IMAGE_name_TYPE name` takes. */
#define GGPU_ARG_IMAGE(image)                                              \
  ggpu_arg_int4 ((image)->width, (image)->height, (int)(image)->pitch, 1), \
      ggpu_arg_memory ((image)->memory)
