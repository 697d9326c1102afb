/* gegl-gpu: typed images on an OpenCL device, the built-in filters, and kernels of your own.
 *
 * Errors     A function that fails returns NULL or FALSE and sets `error`, which may be NULL. A
 * NULL in place of something that it needs is GEGL_GPU_ERROR_INVALID. Functions that take no
 *            `error` log a critical instead.
 * Ownership  Devices, images, kernels and events are reference-counted. A function that returns one
 *            gives the caller a reference. A const result belongs to the object that gave it.
 *            Whatever you pass in is copied or referenced before the call returns.
 * Structs    A struct that you fill starts with `struct_size`: set it to the struct's size, and
 *            leave at zero what you don't need. Structs grow at their ends, and enums too.
 * Order      Work on one GeglGpuDevice runs in the order of the calls, and may still be running
 *            when a call returns. Whatever gives pixels to the host waits for the work before it.
 * Threads    Any thread may call any function on any object. Calls on the objects of one
 *            GeglGpuDevice take turns; open the device again for work that should overlap. A kernel
 *            takes only images of its own GeglGpuDevice.
 *
 * Call gegl_init() first. */
#ifndef GEGL_GPU_H
#define GEGL_GPU_H

#include <gegl.h>

G_BEGIN_DECLS

#if defined(_WIN32) && defined(GEGL_GPU_COMPILATION)
#define GEGL_GPU_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define GEGL_GPU_API __attribute__ ((visibility ("default")))
#else
#define GEGL_GPU_API
#endif

/* Objects and errors */

typedef struct GeglGpuDevice GeglGpuDevice;
typedef struct GeglGpuImage GeglGpuImage;
typedef struct GeglGpuKernel GeglGpuKernel;
typedef struct GeglGpuEvent GeglGpuEvent;

/* For any of the four. Both accept NULL. An object keeps alive the objects that it needs, and work
 * that is under way finishes whatever is released. */
GEGL_GPU_API gpointer gegl_gpu_ref (gpointer object);
GEGL_GPU_API void gegl_gpu_unref (gpointer object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GeglGpuDevice, gegl_gpu_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GeglGpuImage, gegl_gpu_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GeglGpuKernel, gegl_gpu_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GeglGpuEvent, gegl_gpu_unref)

#define GEGL_GPU_ERROR (gegl_gpu_error_quark ())

typedef enum
{
  GEGL_GPU_ERROR_INVALID,     /* A wrong or missing argument, size or setting. */
  GEGL_GPU_ERROR_MEMORY,      /* The host, the device or GEGL_GPU_MEMORY has no room. */
  GEGL_GPU_ERROR_UNSUPPORTED, /* The device or the library lacks a type, format or feature. */
  GEGL_GPU_ERROR_NO_DEVICE,   /* There is no loader, no driver or no such device. */
  GEGL_GPU_ERROR_BUILD,       /* A kernel did not compile; the message holds the log. */
  GEGL_GPU_ERROR_DEVICE,      /* Any other OpenCL failure; the message names OpenCL's error. */
} GeglGpuError;

GEGL_GPU_API GQuark gegl_gpu_error_quark (void);

/* Devices */

typedef struct
{
  int index; /* In the list. */
  const char *name;
  const char *platform;
  const char *driver; /* Its version. */
  gboolean is_gpu;
  gboolean has_doubles;
  gboolean has_image_objects;
  int compute_units;
  guint64 memory; /* This and the next three are in bytes. */
  guint64 max_allocation;
  guint64 local_memory;
  guint64 constant_memory;
  gsize max_group_size;     /* Work-items in a group. */
  gsize max_group_sides[3]; /* The same along x, y and z. */
} GeglGpuDeviceInfo;

/* Every OpenCL device, and then NULL. The list lives for ever. Fails if it would be empty. */
GEGL_GPU_API const GeglGpuDeviceInfo *const *gegl_gpu_list_devices (GError **error);

/* Opens a device, with a queue of its own. `choice` is an index into the list, part of a name, or
 * "opencl" for the best device of any type. NULL follows GEGL_GPU_DEVICE where that names an OpenCL
 * device, and is otherwise "opencl". */
GEGL_GPU_API GeglGpuDevice *gegl_gpu_device_open (const char *choice, GError **error);

GEGL_GPU_API const GeglGpuDeviceInfo *gegl_gpu_device_get_info (GeglGpuDevice *device);

/* Images */

typedef enum
{
  GEGL_GPU_TYPE_U8,
  GEGL_GPU_TYPE_S8,
  GEGL_GPU_TYPE_U16,
  GEGL_GPU_TYPE_S16,
  GEGL_GPU_TYPE_U32,
  GEGL_GPU_TYPE_S32,
  GEGL_GPU_TYPE_HALF,
  GEGL_GPU_TYPE_FLOAT,
  GEGL_GPU_TYPE_DOUBLE,
  GEGL_GPU_TYPE_U64, /* These two are for arguments, not for images. */
  GEGL_GPU_TYPE_S64,
} GeglGpuType;

typedef enum
{
  GEGL_GPU_LAYOUT_2D,
  GEGL_GPU_LAYOUT_2D_ARRAY, /* `depth` layers, between which no sampler blends. */
  GEGL_GPU_LAYOUT_3D,
  GEGL_GPU_LAYOUT_1D,
} GeglGpuLayout;

typedef enum
{
  /* A buffer of tightly packed rows: any type, on any device. A kernel's pointer takes it too. */
  GEGL_GPU_STORAGE_BUFFER,
  /* An OpenCL image object, which obeys samplers. Devices lack some formats. */
  GEGL_GPU_STORAGE_OBJECT,
  /* An image object backed by a buffer: a pointer gets the buffer, any other parameter the object,
   * and each sees what the other wrote. */
  GEGL_GPU_STORAGE_BACKED,
} GeglGpuStorage;

typedef struct
{
  gsize struct_size;
  GeglGpuType type;
  int channels; /* 1 to 4; 0 means 1. */
  int width;
  int height; /* 0 means 1. */
  int depth;  /* 0 means 1. */
  GeglGpuLayout layout;
  GeglGpuStorage storage;

  /* What the numbers mean to the filters and to GEGL. When set, it gives `type` and `channels`.
   * NULL means linear Y, YA, RGB or RGBA, by the number of channels. */
  const Babl *format;
} GeglGpuImageDesc;

/* An image of zeros. */
GEGL_GPU_API GeglGpuImage *gegl_gpu_image_new (GeglGpuDevice *device, const GeglGpuImageDesc *desc,
                                               GError **error);

/* A 2-D image of `rect` of `buffer`, or of its whole extent if that is NULL. A NULL `format` is the
 * buffer's own, or RGB(A) where that is a palette or a model other than grey, RGB and CMYK. */
GEGL_GPU_API GeglGpuImage *gegl_gpu_image_from_buffer (GeglGpuDevice *device, GeglBuffer *buffer,
                                                       const GeglRectangle *rect,
                                                       const Babl *format, GeglGpuStorage storage,
                                                       GError **error);

/* A new buffer at (0, 0), for g_object_unref(). Layers lie one below the other. GEGL has no signed
 * integers, so those are refused. */
GEGL_GPU_API GeglBuffer *gegl_gpu_image_to_buffer (GeglGpuImage *image, GError **error);

/* With the defaults filled in. `format` is NULL only for signed integers. */
GEGL_GPU_API const GeglGpuImageDesc *gegl_gpu_image_get_desc (GeglGpuImage *image);

/* Copy the whole image. `stride` is the bytes from one row of `pixels` to the next, or 0 for packed
 * rows. Layers follow each other with no gap. `pixels` is yours again when the call returns. */
GEGL_GPU_API gboolean gegl_gpu_image_upload (GeglGpuImage *image, const void *pixels, gsize stride,
                                             GError **error);
GEGL_GPU_API gboolean gegl_gpu_image_download (GeglGpuImage *image, void *pixels, gsize stride,
                                               GError **error);

/* The whole image in the host's memory, as packed rows. `access` is GEGL_ACCESS_READ, _WRITE or
 * _READWRITE; under _WRITE the old pixels are lost. Any other use of the image fails until it is
 * unmapped, which dropping its last reference does too. */
GEGL_GPU_API void *gegl_gpu_image_map (GeglGpuImage *image, GeglAccessMode access, GError **error);
GEGL_GPU_API gboolean gegl_gpu_image_unmap (GeglGpuImage *image, GError **error);

/* Arguments, of filters and kernels alike */

typedef enum
{
  /* `rows` × `columns` numbers of `type`, packed, row after row: a scalar, a vector or a matrix.
   * A kernel's vector takes one row that is longer than the next smaller vector, a matrix of up to
   * 2×2 as 4 numbers, or one of up to 4×4 as 16; rows and vectors are filled up with zeros. A
   * __constant or const __global pointer to that type takes any amount. */
  GEGL_GPU_ARG_KIND_NUMBERS,
  /* A string: numbers with commas between, which get the parameter's type. For a filter, also a
   * nick, "true" or "false", a colour, or kernel text. */
  GEGL_GPU_ARG_KIND_TEXT,
  /* `size` bytes, for a struct passed by value, or for a __constant or const __global pointer. */
  GEGL_GPU_ARG_KIND_BYTES,
  /* A GeglGpuImage, for a placeholder, an image object or a pointer to its type. */
  GEGL_GPU_ARG_KIND_IMAGE,
  /* A GeglGpuSampler, held in `size`. */
  GEGL_GPU_ARG_KIND_SAMPLER,
  /* `size` bytes of room for a __local pointer. */
  GEGL_GPU_ARG_KIND_LOCAL,
} GeglGpuArgKind;

/* Arguments come in arrays, so this struct never grows: new kinds put what they need in `data`. */
typedef struct
{
  const char *name;
  GeglGpuArgKind kind;
  const void *data;
  gsize size;
  GeglGpuType type;
  int rows;
  int columns;
  int index; /* The kernel's parameter, from 0, if `name` is NULL. */
} GeglGpuArg;

/* Initialisers for a GeglGpuArg. */
/* clang-format off */
#define GEGL_GPU_ARG_MATRIX(name, type, rows, columns, data) \
  { (name), GEGL_GPU_ARG_KIND_NUMBERS, (data), 0, (type), (rows), (columns), 0 }
#define GEGL_GPU_ARG_VECTOR(name, type, length, data) GEGL_GPU_ARG_MATRIX (name, type, 1, length, data)
#define GEGL_GPU_ARG_SCALAR(name, type, data) GEGL_GPU_ARG_MATRIX (name, type, 1, 1, data)
#define GEGL_GPU_ARG_TEXT(name, text) \
  { (name), GEGL_GPU_ARG_KIND_TEXT, (text), 0, GEGL_GPU_TYPE_U8, 0, 0, 0 }
#define GEGL_GPU_ARG_BYTES(name, data, size) \
  { (name), GEGL_GPU_ARG_KIND_BYTES, (data), (size), GEGL_GPU_TYPE_U8, 0, 0, 0 }
#define GEGL_GPU_ARG_IMAGE(name, image) \
  { (name), GEGL_GPU_ARG_KIND_IMAGE, (image), 0, GEGL_GPU_TYPE_U8, 0, 0, 0 }
#define GEGL_GPU_ARG_SAMPLER(name, sampler) \
  { (name), GEGL_GPU_ARG_KIND_SAMPLER, NULL, (sampler), GEGL_GPU_TYPE_U8, 0, 0, 0 }
#define GEGL_GPU_ARG_LOCAL(name, size) \
  { (name), GEGL_GPU_ARG_KIND_LOCAL, NULL, (size), GEGL_GPU_TYPE_U8, 0, 0, 0 }
/* clang-format on */

/* One of the first four, which say what lies outside the image, with | any of the others. */
typedef enum
{
  GEGL_GPU_SAMPLER_EDGE = 0,
  GEGL_GPU_SAMPLER_ZERO = 1,
  GEGL_GPU_SAMPLER_REPEAT = 2, /* This and the next need normalised positions. */
  GEGL_GPU_SAMPLER_MIRROR = 3,
  GEGL_GPU_SAMPLER_LINEAR = 4,     /* Blend neighbours, rather than take the nearest. */
  GEGL_GPU_SAMPLER_NORMALIZED = 8, /* Positions run from 0 to 1. */
} GeglGpuSampler;

/* The built-in filters */

/* Runs a filter, named without "gpu-" as in "median" or "unsharp", on each layer of `image`, and
 * returns a new image of the same size, layout and storage. The pixels stay on the device. `args`
 * are the properties of the GEGL operation, with its names, ranges and defaults, as text or as
 * numbers of any type. A filter with two inputs takes the second as GEGL_GPU_ARG_IMAGE ("aux", …),
 * of the same size. With "extend", and from "outline", the result is larger by the window and has
 * alpha. Signed integers are refused. */
GEGL_GPU_API GeglGpuImage *gegl_gpu_image_filter (GeglGpuImage *image, const char *filter,
                                                  const GeglGpuArg *args, int n_args,
                                                  GError **error);

/* Kernels */

typedef struct
{
  gsize struct_size;
  const char *source;         /* OpenCL C, with or without the dialect's placeholders. */
  const char *function;       /* May be NULL if the source has one kernel. */
  const char *file_name;      /* What messages call the source. May be NULL. */
  gboolean double_as_float;   /* Let a float parameter take doubles, which are rounded. */
  const char *const *defines; /* Macros as "NAME" or "NAME=VALUE", and then NULL. May be NULL. */
} GeglGpuKernelDesc;

typedef struct
{
  const char *name;
  int n_args;
  const char *const *arg_names; /* And then NULL. */
  gsize compiled_group_size[3]; /* From reqd_work_group_size, or zeros. */
  gsize max_group_size;
  gsize preferred_multiple; /* Of the group's size. */
  const char *build_log;    /* Warnings. Empty if the program came from the cache. */
} GeglGpuKernelInfo;

typedef enum
{
  /* `global` is a multiple of `local`. With no `local`, the driver chooses one. */
  GEGL_GPU_FIT_EXACT,
  /* `global` is rounded up to a multiple of `local`, which is chosen for you if it is zeros. The
   * kernel must tolerate the extra work-items; the dialect's reads and writes do. */
  GEGL_GPU_FIT_ROUND,
  /* `local` is the largest group that divides `global`, and no larger than a `local` given. */
  GEGL_GPU_FIT_BEST,
} GeglGpuFit;

typedef struct
{
  gsize struct_size;
  gsize global[3]; /* Zeros: the first output image's size. Otherwise a 0 after x means 1. */
  gsize offset[3];
  gsize local[3]; /* Zeros: the compiled group size, if there is one. A 0 after x means 1. */
  GeglGpuFit fit;
  int n_wait_for;
  GeglGpuEvent *const *wait_for; /* Events of any GeglGpuDevice that must finish first. */
} GeglGpuLaunch;

/* Reads the kernel's signature. It is compiled when it is first needed, and again for each new
 * combination of image types, layouts and storages, but never for a new size. */
GEGL_GPU_API GeglGpuKernel *gegl_gpu_kernel_new (GeglGpuDevice *device,
                                                 const GeglGpuKernelDesc *desc, GError **error);

/* Compiles the kernel for the images that are set, and for 2-D floats where none is. The result
 * lives as long as the kernel. */
GEGL_GPU_API const GeglGpuKernelInfo *gegl_gpu_kernel_get_info (GeglGpuKernel *kernel,
                                                                GError **error);

/* Checks `args` against the signature and keeps them, images included, for every later launch. If
 * one is wrong, none is kept. */
GEGL_GPU_API gboolean gegl_gpu_kernel_set (GeglGpuKernel *kernel, const GeglGpuArg *args,
                                           int n_args, GError **error);

/* Starts the kernel with the arguments that are set and, for this launch alone, `args`. Together
 * they must cover the signature. `launch` and `args` may be NULL. */
GEGL_GPU_API GeglGpuEvent *gegl_gpu_kernel_launch (GeglGpuKernel *kernel,
                                                   const GeglGpuLaunch *launch,
                                                   const GeglGpuArg *args, int n_args,
                                                   GError **error);

/* Returns when the launch has finished, and fails if it did. */
GEGL_GPU_API gboolean gegl_gpu_event_wait (GeglGpuEvent *event, GError **error);

G_END_DECLS

#endif
