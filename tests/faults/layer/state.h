/* What the layer's OpenCL functions share. Thread-safe. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120

#include "layer.h"

#include <CL/cl.h>

#define LAYER_CALL_POINTER(name) __typeof__ (&cl##name) (name);

typedef struct
{
  LAYER_CALLS (LAYER_CALL_POINTER)
} RealCl;

G_GNUC_INTERNAL extern RealCl real;
G_GNUC_INTERNAL extern LayerTraits traits;

/* Counts a call. Returns CL_SUCCESS, or the error that it must give. */
G_GNUC_INTERNAL cl_int call_begin (LayerCall call);
G_GNUC_INTERNAL gboolean fault_is_late (void);
G_GNUC_INTERNAL void band_count (void);

typedef struct
{
  gboolean is_event;
  cl_int outcome; /* An event's error. */
  gsize bytes;    /* A buffer's device memory. */
  int retains;    /* References beyond the first. */

  const char *record;   /* Interned: a recorded program's "HASH", or its kernel's "HASH KERNEL". */
  gboolean is_stand_in; /* The real library has an empty program or kernel in its place. */
} Object;

/* Returns `handle`, which may be NULL. */
G_GNUC_INTERNAL gpointer object_add (gpointer handle, const Object *object);

/* These three abort if the handle isn't alive. */
G_GNUC_INTERNAL Object object_get (gpointer handle);
G_GNUC_INTERNAL void object_retain (gpointer handle);
G_GNUC_INTERNAL void object_release (gpointer handle);

/* Sets `*result` if there is one, and returns whether `status` is an error. */
G_GNUC_INTERNAL gboolean status_refuses (cl_int status, cl_int *result);

/* Answers a clGet…Info question with `answer`. */
G_GNUC_INTERNAL cl_int info_answer (gconstpointer answer, size_t answer_size, size_t size,
                                    void *value, size_t *size_out);

G_GNUC_INTERNAL gboolean device_is_boastful (cl_device_id device);

/* See GEGL_GPU_TEST_RECORD. These do nothing to what isn't recorded. The first returns the source
 * for the real library, and the second the kernel's name there. */
G_GNUC_INTERNAL const char *record_source (Object *program, const char *source);
G_GNUC_INTERNAL const char *record_kernel (Object *kernel, cl_program program, const char *name);
G_GNUC_INTERNAL void record_options (cl_program program, const char *options);
G_GNUC_INTERNAL void record_launch (cl_kernel kernel, cl_uint dimensions, const size_t *items,
                                    const size_t *group);

enum
{
  SMALL_GROUP = 64,
  SMALL_LOCAL_MEMORY = 32 << 10,
  SMALL_CONSTANT_MEMORY = 64 << 10,
  SMALL_ALLOCATION = 128 << 20,
};

/* Returns the error if the call is to fail, and otherwise what the real function does. */
#define FORWARD(name, ...)                   \
  cl_int refusal = call_begin (CALL_##name); \
  return refusal != CL_SUCCESS ? refusal : real.name (__VA_ARGS__)
