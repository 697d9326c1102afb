#include "clij/dialect/work-size.h"

#include "util/error.h"

#include <string.h>

#define SIZES "%" G_GSIZE_FORMAT "×%" G_GSIZE_FORMAT "×%" G_GSIZE_FORMAT
#define SIDES(sizes) (sizes)[0], (sizes)[1], (sizes)[2]

enum
{
  USUAL_GROUP = 256 /* Larger groups seldom run faster, and leave a kernel fewer registers. */
};

static void
sizes_complete (gsize sizes[3])
{
  for (int axis = 1; axis < 3; axis++)
    sizes[axis] = MAX (sizes[axis], 1);
}

static gboolean
launch_check (const GeglGpuLaunch *launch, GError **error)
{
  double items = 1;

  if ((guint)launch->fit > GEGL_GPU_FIT_BEST)
    return ggpu_fail (error, "The fit %d is unknown", launch->fit);
  if (!launch->local[0] && (launch->local[1] || launch->local[2]))
    return ggpu_fail (error, "The local size " SIZES " has no x", SIDES (launch->local));

  /* Kernels keep their position in an int. */
  for (int axis = 0; axis < 3; axis++)
    {
      items *= (double)launch->global[axis];
      if (launch->global[axis] > G_MAXINT || launch->offset[axis] > G_MAXINT - launch->global[axis]
          || items > 0x1p48)
        return ggpu_fail (error, "The global size " SIZES " at the offset " SIZES " is too large",
                          SIDES (launch->global), SIDES (launch->offset));
    }
  return TRUE;
}

/* Wide along x, where neighbours share memory transactions. */
static void
launch_choose_group (GeglGpuLaunch *launch, const GgpuGroupLimits *limits)
{
  gsize room = MIN (limits->max_size, USUAL_GROUP);

  for (int axis = 0; axis < 3; axis++)
    {
      const gboolean is_shared = axis == 0 && launch->global[1] > 1;
      const gsize wanted = is_shared ? MAX (limits->multiple, 32) : room;
      const gsize needed = (gsize)1 << g_bit_storage (launch->global[axis] - 1);

      launch->local[axis] = MIN (MIN (wanted, room), limits->max_sides[axis]);
      launch->local[axis] = launch->global[axis] == 1 ? 1 : MIN (launch->local[axis], needed);
      room /= launch->local[axis];
    }
}

static gsize
largest_divisor (gsize number, gsize most)
{
  gsize divisor = MIN (number, most);

  while (number % divisor)
    divisor--;
  return divisor;
}

/* Of equally large groups, the widest. */
static void
launch_find_best_group (GeglGpuLaunch *launch, const GgpuGroupLimits *limits)
{
  gsize most[3];
  gsize best = 0;

  for (int axis = 0; axis < 3; axis++)
    most[axis] = MIN (launch->local[0] ? launch->local[axis] : G_MAXSIZE,
                      MIN (limits->max_sides[axis], limits->max_size));

  for (gsize x = most[0]; x > 0; x--)
    for (gsize y = MIN (most[1], limits->max_size / x); y > 0 && launch->global[0] % x == 0; y--)
      {
        if (launch->global[1] % y)
          continue;

        const gsize z
            = largest_divisor (launch->global[2], MIN (most[2], limits->max_size / x / y));
        if (x * y * z > best)
          {
            best = x * y * z;
            memcpy (launch->local, (gsize[]){ x, y, z }, sizeof launch->local);
          }
      }
}

static gboolean
launch_check_group (const GeglGpuLaunch *launch, const GgpuGroupLimits *limits, GError **error)
{
  const gsize *local = launch->local;

  if (limits->compiled[0] && memcmp (local, limits->compiled, sizeof launch->local) != 0)
    return ggpu_fail (error, "The local size " SIZES " is not the kernel's compiled size, " SIZES,
                      SIDES (local), SIDES (limits->compiled));

  for (int axis = 0; axis < 3; axis++)
    if (local[axis] > limits->max_sides[axis])
      return ggpu_fail (error, "The local size " SIZES " exceeds the device's limit, " SIZES,
                        SIDES (local), SIDES (limits->max_sides));

  if (local[0] * local[1] * local[2] > limits->max_size)
    return ggpu_fail (error,
                      "The local size " SIZES " exceeds the kernel's limit of %" G_GSIZE_FORMAT
                      " work-items",
                      SIDES (local), limits->max_size);
  return TRUE;
}

gboolean
ggpu_work_size_fit (GeglGpuLaunch *launch, const GgpuGroupLimits *limits, GError **error)
{
  sizes_complete (launch->global);
  if (!launch_check (launch, error))
    return FALSE;

  if (launch->local[0])
    sizes_complete (launch->local);
  else
    memcpy (launch->local, limits->compiled, sizeof launch->local);

  if (launch->fit == GEGL_GPU_FIT_BEST && !limits->compiled[0])
    launch_find_best_group (launch, limits);
  else if (launch->fit == GEGL_GPU_FIT_ROUND && !launch->local[0])
    launch_choose_group (launch, limits);
  else if (!launch->local[0])
    return TRUE;

  if (!launch_check_group (launch, limits, error))
    return FALSE;

  for (int axis = 0; axis < 3; axis++)
    {
      const gsize excess = launch->global[axis] % launch->local[axis];

      if (excess && launch->fit != GEGL_GPU_FIT_ROUND)
        return ggpu_fail (error,
                          "The global size " SIZES " is no multiple of the local size " SIZES,
                          SIDES (launch->global), SIDES (launch->local));
      if (excess)
        launch->global[axis] += launch->local[axis] - excess;
    }
  return TRUE;
}
