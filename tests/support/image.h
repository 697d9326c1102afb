/* Images as plain arrays of doubles. */
#pragma once

#include <gegl.h>

/* The stored numbers, as nominal values: an integer type's largest is 1. */
typedef struct
{
  const Babl *format;
  GeglRectangle extent;
  int channels;
  double *values; /* Row after row, channels interleaved. */
} GgpuTestImage;

/* What a seeded image holds besides noise from 0 to 1. A flag that the format can't show does
 * nothing. */
typedef enum
{
  GGPU_TEST_NOISE = 0,
  GGPU_TEST_OPAQUE = 1 << 0,   /* Alpha is 1 everywhere. */
  GGPU_TEST_HOLES = 1 << 1,    /* Fully transparent areas and specks, and opaque ones. */
  GGPU_TEST_WIDE = 1 << 2,     /* Colour from -1 to 3. */
  GGPU_TEST_NAN = 1 << 3,      /* A few specks and one patch; also the colour of some holes. */
  GGPU_TEST_INFINITY = 1 << 4, /* A few specks of each sign. */
  GGPU_TEST_SPIKES = 1 << 5,   /* A few specks of 1e12, or of 6e4 in half. */
  GGPU_TEST_HUGE = 1 << 6,     /* Colour times 1e100 in double, and times 1e12 in float. */
  GGPU_TEST_FLAT = 1 << 7,     /* One random pixel everywhere. */
  GGPU_TEST_SLOPES = 1 << 8,   /* Waves and edges under faint noise: wide windows differ too. */
} GgpuTestContent;

/* Filled with zeros. */
GgpuTestImage *ggpu_test_image_new (const Babl *format, const GeglRectangle *extent);
GgpuTestImage *ggpu_test_image_new_seeded (const Babl *format, const GeglRectangle *extent,
                                           GgpuTestContent content, guint32 seed);

/* From stored numbers (0 to 255 for u8) between spaces, with rows ended by `;`: "1 nan 3". */
GgpuTestImage *ggpu_test_image_new_from_text (const Babl *format, const char *text);

/* A NULL `rect` is the buffer's extent, and a NULL `format` its own. */
GgpuTestImage *ggpu_test_image_new_from_buffer (GeglBuffer *buffer, const GeglRectangle *rect,
                                                const Babl *format);
void ggpu_test_image_free (GgpuTestImage *image);

void ggpu_test_image_write (const GgpuTestImage *image, GeglBuffer *buffer);
GeglBuffer *ggpu_test_image_to_buffer (const GgpuTestImage *image);

/* Copies the pixels that the two have in common. */
void ggpu_test_image_paste (GgpuTestImage *image, const GgpuTestImage *from);

/* Fails unless the two have one format and extent, and no value differs by more than `tolerance`.
 * NaN equals NaN. */
void ggpu_test_assert_images (const GgpuTestImage *actual, const GgpuTestImage *expected,
                              double tolerance);

/* Fails unless every value is 0. */
void ggpu_test_assert_zeros (const GgpuTestImage *image);

static inline gsize
ggpu_test_image_size (const GgpuTestImage *image)
{
  return (gsize)image->extent.width * image->extent.height * image->channels;
}

/* `x` and `y` are GEGL's coordinates. */
static inline double *
ggpu_test_image_at (const GgpuTestImage *image, int x, int y)
{
  gsize row = (gsize)(y - image->extent.y) * image->extent.width;

  return image->values + (row + (x - image->extent.x)) * image->channels;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuTestImage, ggpu_test_image_free)
