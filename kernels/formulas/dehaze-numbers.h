/* The measured numbers of gpu-dehaze, for its planner and its formulas. */
#pragma once

enum
{
  HAZE_COLOUR,         /* A number for each colour. They are 1 until the last reduction. */
  HAZE_COARSE_BIN = 4, /* The bins of the least hazy of the haziest pixels. */
  HAZE_FINE_BIN,
  HAZE_TIED_SHARE, /* How many pixels the coarse bin must give; then the share that the fine must.
                    */
  HAZE_PIXELS,     /* How many are the haziest. */
};
