/* What the references of the restoring filters share. A picture is the input as planes of straight
 * colour in the working light; a reference is a formula over planes, and ends with
 * ref_picture_result().
 *
 * A plane is `size` doubles, row after row. The picture owns every plane that is made from it. */
#pragma once

#include "reference/family.h"
#include "reference/taps.h"
#include "reference/tone.h"

/* Of the picture's magnitude. */
#define REF_RESTORING_ACCURACY 1e-4

typedef struct
{
  /* Under border=constant the planes include a margin of the border's colour on every side. */
  int width;
  int height;
  int margin;
  int size;
  const char *border; /* What lies beyond the planes. Never "constant". */

  int colors;
  double *color[REF_MAX_CHANNELS]; /* 0 where the weight is. */
  double *weight;   /* Alpha, clipped; 0 where a channel is not finite, or too large for a float. */
  double magnitude; /* The largest of the colours. */

  const RefJob *job;
  RefTone tone;
  GPtrArray *planes;
} RefPicture;

/* `light` is what `auto` means. `reach` is how far the whole formula looks from a pixel. */
RefPicture *ref_picture_new (const RefJob *job, const char *light, int reach);

/* The job's second input over the same pixels. Its edge repeats beyond its own bounds. */
RefPicture *ref_picture_new_aux (const RefJob *job, const char *light, int reach);
void ref_picture_free (RefPicture *picture);

/* The output whose colours are `planes`, each within `accuracy` times the picture's magnitude, and
 * within `errors` more if those planes are given. Alpha, and each pixel with no weight, stay. */
RefResult *ref_picture_result (const RefPicture *picture, double *const *planes, double accuracy,
                               double *const *errors);

/* A plane of zeros. */
double *ref_plane_new (RefPicture *picture);
double *ref_plane_multiply (RefPicture *picture, const double *a, const double *b);

/* The place in a plane that any position stands for, by the border's rule. */
int ref_picture_find (const RefPicture *picture, int x, int y);

/* Plain windows, which count every pixel alike. */
double *ref_plane_correlate (RefPicture *picture, const double *plane, const RefTaps *taps);
double *ref_plane_box (RefPicture *picture, const double *plane, int radius);

/* Means in which each pixel counts by its weight; 0 where the window has none. */
double *ref_plane_weighted_box (RefPicture *picture, const double *plane, int radius);
double *ref_plane_weighted_gaussian (RefPicture *picture, const double *plane, double sigma);

/* Over the pixels of a square that have weight; 0 where there is none. */
double *ref_plane_min (RefPicture *picture, const double *plane, int radius);
double *ref_plane_max (RefPicture *picture, const double *plane, int radius);

/* A soft threshold: d³ / (d² + t²). */
static inline double
ref_fade (double d, double t)
{
  return t == 0 ? d : d * d * d / (d * d + t * t);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (RefPicture, ref_picture_free)
