/* Some levels of the tree of core/plan/fft.h, on RADIX complex numbers that one item holds. The
 * including file defines RADIX_BITS. */

#include "fft.h"

/* The numbers inside the transform. With WIDENS they are doubles, although lines hold floats. */
#if USE_DOUBLE || WIDENS
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double wide;
typedef double2 wide2;
#define LITERAL(number) number
#else
typedef float wide;
typedef float2 wide2;
#define LITERAL(number) number##f
#endif

#define RADIX (1 << RADIX_BITS)

/* The roots of the nodes 0, 2, 4 and so on. An odd node's root is i times its neighbour's. */
__constant wide SMALL_ROOTS[8][2] = {
  { LITERAL (1.0), LITERAL (0.0) },
  { LITERAL (0.70710678118654752), LITERAL (0.70710678118654752) },
  { LITERAL (0.92387953251128676), LITERAL (0.38268343236508977) },
  { LITERAL (0.38268343236508977), LITERAL (0.92387953251128676) },
  { LITERAL (0.98078528040323045), LITERAL (0.19509032201612827) },
  { LITERAL (0.55557023301960222), LITERAL (0.83146961230254524) },
  { LITERAL (0.83146961230254524), LITERAL (0.55557023301960222) },
  { LITERAL (0.19509032201612827), LITERAL (0.98078528040323045) },
};

INLINE wide2
complex_multiply (wide2 a, wide2 b)
{
  return (wide2)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE wide2
complex_times_i (wide2 a)
{
  return (wide2)(-a.y, a.x);
}

INLINE wide2
complex_conjugate (wide2 a)
{
  return (wide2)(a.x, -a.y);
}

/* `roots` has those of the nodes below ROOTS, and then those of the multiples of ROOTS. */
INLINE wide2
root_read (__global const wide2 *roots, uint node)
{
  return complex_multiply (roots[node % ROOTS], roots[ROOTS + node / ROOTS]);
}

/* The root of a node that lies `offset` after the one with the root `first`. */
INLINE wide2
root_after (wide2 first, int offset)
{
  wide2 turn = (wide2)(SMALL_ROOTS[offset / 2][0], SMALL_ROOTS[offset / 2][1]);
  wide2 even = offset < 2 ? first : complex_multiply (first, turn);

  return offset % 2 ? complex_times_i (even) : even;
}

/* `x` samples a node evenly. Splits it, `levels` deep. `firsts` has the root of its first
 * descendant on each level, from its own. */
INLINE void
levels_split (wide2 *x, const wide2 *firsts, int levels)
{
  UNROLL
  for (int level = 0; level < RADIX_BITS; level++)
    if (level < levels)
      {
        const int span = RADIX / 2 >> level;

        UNROLL
        for (int pair = 0; pair < RADIX / 2; pair++)
          {
            const int i = pair / span * span + pair;
            wide2 root = root_after (firsts[level], pair / span);
            wide2 high = x[i + span];
            wide2 sum = x[i] + high * root.x + complex_times_i (high) * root.y;

            x[i + span] = 2 * x[i] - sum;
            x[i] = sum;
          }
      }
}

/* Undoes levels_split(), but for a factor of 2 on each level. */
INLINE void
levels_join (wide2 *x, const wide2 *firsts, int levels)
{
  UNROLL
  for (int level = RADIX_BITS - 1; level >= 0; level--)
    if (level < levels)
      {
        const int span = RADIX / 2 >> level;

        UNROLL
        for (int pair = 0; pair < RADIX / 2; pair++)
          {
            const int i = pair / span * span + pair;
            wide2 rest = x[i] - x[i + span];

            x[i] += x[i + span];
            x[i + span] = complex_multiply (
                rest, complex_conjugate (root_after (firsts[level], pair / span)));
          }
      }
}
