#include "formulas/common.h"

/* The second picture less the third. numbers[0] is 1 for inks, where no difference gives full ink.
 */
FORMULA (subtract)
{
  FOR_COLOURS (c)
    out[c] = in[1][c] - in[2][c] + numbers[0];
  out[colours] = in[1][colours] - in[2][colours];
}
