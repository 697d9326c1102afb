/* What the methods of percentiles share. The larger ones work on one channel at a time, so that
 * their code is as long for any number of them. Skipped values sort last, and a window of nothing
 * else gives its least key. */
#include "rank.h"
#include "sizes.h"

#define FIRST_CHANNEL (ALPHA_MODE == ALPHA_ONLY ? CHANNELS - 1 : 0)
#define END_CHANNEL (ALPHA_MODE == ALPHA_KEEP ? CHANNELS - 1 : CHANNELS)

#define LANE_TAKE(lane, index, keys, key) key = index == channel ? (keys)lane : key
#define LANE_GIVE(lane, index, keys, key) (keys) lane = index == channel ? key : (keys)lane

/* A percentile is never a maximum, and a compiler that knows so spares an operation on each key. */
#define DECLARE_STEP(name)          \
  Step name = STEP_FROM_PARAMETERS; \
  name.maximum = 0

INLINE WORD
lane_get (value keys, int channel)
{
  WORD key = 0;

  EACH (CHANNELS, LANE_TAKE, keys, key);
  return key;
}

INLINE value
lane_set (value keys, int channel, WORD key)
{
  EACH (CHANNELS, LANE_GIVE, keys, key);
  return keys;
}

INLINE bool
key_is_skipped (WORD key)
{
  return HAS_KEY_SKIPPED && key >= KEY_NAN;
}

/* The keys at any place in `dst`, or around it. */
INLINE value
read_keys (const Step *step, int x, int y)
{
  return decode (step, read_stored (step, x + step->offset.x, y + step->offset.y));
}

INLINE void
write_keys (const Step *step, int x, int y, value keys)
{
  if (dst_holds (step, x, y))
    write_stored (step, x, y, encode (step, x, y, keys));
}
