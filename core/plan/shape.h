/* The window of a rank filter, as horizontal runs of pixels. */
#pragma once

#include "plan/matrix.h"

/* A factor that makes up for rounding, where two products of decimal settings are really equal. */
#define GGPU_TIE (1 + 4e-15)

/* How far a window reaches from its centre. No side is negative. */
typedef struct
{
  int left;
  int right;
  int top;
  int bottom;
} GgpuHalo;

static inline int
ggpu_halo_width (const GgpuHalo *halo)
{
  return halo->left + 1 + halo->right;
}

static inline int
ggpu_halo_height (const GgpuHalo *halo)
{
  return halo->top + 1 + halo->bottom;
}

/* Widens `halo` to hold a window of reach `own` round every place that `later` reaches. */
static inline void
ggpu_halo_cover (GgpuHalo *halo, const GgpuHalo *own, const GgpuHalo *later)
{
  halo->left = MAX (halo->left, own->left + later->left);
  halo->right = MAX (halo->right, own->right + later->right);
  halo->top = MAX (halo->top, own->top + later->top);
  halo->bottom = MAX (halo->bottom, own->bottom + later->bottom);
}

/* The offsets (dx, dy) to (dx + length - 1, dy). */
typedef struct
{
  int dx;
  int dy;
  int length;
} GgpuChord;

/* Reference-counted and never changed. It is never empty. */
typedef struct
{
  GgpuHalo halo;
  int area;
  gboolean is_rectangle; /* It fills its halo. */
  gboolean has_centre;
  int n_chords;
  GgpuChord chords[]; /* From the top, then from the left. */
} GgpuShape;

/* Stored in users' files by number: only append. */
typedef enum
{
  GGPU_SHAPE_SQUARE,
  GGPU_SHAPE_DISC,
  GGPU_SHAPE_DIAMOND,
  GGPU_SHAPE_CUSTOM,
} GgpuShapeKind;

/* A square, disc or diamond. */
GgpuShape *ggpu_shape_new (GgpuShapeKind kind, double radius_x, double radius_y);

/* The non-zero cells of `footprint`, or NULL if it has none. */
GgpuShape *ggpu_shape_new_from_matrix (const GgpuMatrix *footprint, int anchor_x, int anchor_y);

/* Turned by 180 degrees about its centre. */
GgpuShape *ggpu_shape_new_reflected (const GgpuShape *shape);

GgpuShape *ggpu_shape_ref (const GgpuShape *shape);
void ggpu_shape_unref (GgpuShape *shape);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GgpuShape, ggpu_shape_unref)
