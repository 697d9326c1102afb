#include "plan/shape.h"

/* Takes the chords, in order, and works out the rest. */
static GgpuShape *
shape_new (GArray *chords)
{
  GgpuShape *shape = g_atomic_rc_box_alloc0 (sizeof (GgpuShape) + chords->len * sizeof (GgpuChord));
  GgpuHalo *halo = &shape->halo;

  shape->n_chords = (int)chords->len;
  for (int i = 0; i < shape->n_chords; i++)
    {
      GgpuChord chord = g_array_index (chords, GgpuChord, i);
      int last = chord.dx + chord.length - 1;

      shape->chords[i] = chord;
      shape->area += chord.length;
      shape->has_centre |= chord.dy == 0 && chord.dx <= 0 && last >= 0;
      *halo = (GgpuHalo){ MAX (halo->left, -chord.dx), MAX (halo->right, last),
                          MAX (halo->top, -chord.dy), MAX (halo->bottom, chord.dy) };
    }
  shape->is_rectangle = shape->area == ggpu_halo_width (halo) * ggpu_halo_height (halo);
  return shape;
}

static gboolean
shape_holds (GgpuShapeKind kind, double rx, double ry, double dx, double dy)
{
  switch (kind)
    {
    case GGPU_SHAPE_DISC:
      return dx * dx * ry * ry + dy * dy * rx * rx <= rx * rx * ry * ry * GGPU_TIE;
    case GGPU_SHAPE_DIAMOND:
      return dx * ry + dy * rx <= rx * ry * GGPU_TIE;
    default:
      return TRUE;
    }
}

GgpuShape *
ggpu_shape_new (GgpuShapeKind kind, double radius_x, double radius_y)
{
  g_autoptr (GArray) chords = g_array_new (FALSE, FALSE, sizeof (GgpuChord));
  int rows = (int)radius_y;
  int reach = (int)radius_x;

  g_array_set_size (chords, 2 * rows + 1);
  for (int dy = 0; dy <= rows; dy++)
    {
      while (reach > 0 && !shape_holds (kind, radius_x, radius_y, reach, dy))
        reach--;
      g_array_index (chords, GgpuChord, rows - dy) = (GgpuChord){ -reach, -dy, 2 * reach + 1 };
      g_array_index (chords, GgpuChord, rows + dy) = (GgpuChord){ -reach, dy, 2 * reach + 1 };
    }
  return shape_new (chords);
}

GgpuShape *
ggpu_shape_new_from_matrix (const GgpuMatrix *footprint, int anchor_x, int anchor_y)
{
  g_autoptr (GArray) chords = g_array_new (FALSE, FALSE, sizeof (GgpuChord));

  for (int y = 0; y < footprint->height; y++)
    {
      const double *row = ggpu_matrix_row (footprint, y);

      for (int x = 0; x < footprint->width; x++)
        {
          GgpuChord chord = { x - anchor_x, y - anchor_y, 0 };

          for (; x < footprint->width && row[x] != 0; x++)
            chord.length++;
          if (chord.length > 0)
            g_array_append_val (chords, chord);
        }
    }
  return chords->len > 0 ? shape_new (chords) : NULL;
}

GgpuShape *
ggpu_shape_new_reflected (const GgpuShape *shape)
{
  g_autoptr (GArray) chords = g_array_new (FALSE, FALSE, sizeof (GgpuChord));

  for (int i = shape->n_chords - 1; i >= 0; i--)
    {
      const GgpuChord *chord = &shape->chords[i];
      GgpuChord turned = { -(chord->dx + chord->length - 1), -chord->dy, chord->length };

      g_array_append_val (chords, turned);
    }
  return shape_new (chords);
}

GgpuShape *
ggpu_shape_ref (const GgpuShape *shape)
{
  return g_atomic_rc_box_acquire ((GgpuShape *)shape);
}

void
ggpu_shape_unref (GgpuShape *shape)
{
  g_atomic_rc_box_release (shape);
}
