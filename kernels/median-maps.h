/* In place of percentile.h, for percentile-nine.cl on plain floats with maps fused into it. A step
 * that says `is_finite` has no infinity, so that can stand for NaN, and the floats themselves can
 * be the keys. */
#include "arithmetic.h"
#include "sizes.h"

#define WORD float
#define KEY_NAN INFINITY
#define key_is_skipped(key) ((key) == KEY_NAN)
#define DECLARE_STEP(name) const Step name = STEP_FROM_PARAMETERS

/* A macro does not expand within itself, so these wrap the functions of maps.h. */
#define decode(step, pixel) fmin (decode (step, pixel), KEY_NAN)
#define encode(step, x, y, keys) encode (step, x, y, keys_to_floats (keys))

INLINE value
keys_to_floats (value keys)
{
  return keys == KEY_NAN ? (value)NAN : keys;
}
