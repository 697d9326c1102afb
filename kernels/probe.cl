#include "fast-exp2.h"

/* A calculation with a known answer, through local memory, a barrier, rounding and saturation. And
 * powers of 2, from 1 down to far below the least float. */
__kernel __attribute__ ((reqd_work_group_size (8, 8, 1))) void
probe (__global uchar *answers, float factor)
{
  __local float products[64];
  int item = get_local_id (1) * 8 + get_local_id (0);

  products[item] = factor * item;
  barrier (CLK_LOCAL_MEM_FENCE);
  answers[item] = convert_uchar_sat_rte (products[63 - item]);
  ((__global float *)(answers + 64))[item] = fast_exp2 (-factor * item * item / 64);
}

/* 64 multiply-adds in each round, to be timed. With a factor from 0 to 1 nothing is written. */
__kernel void
calculate (__global float *never, float factor, int rounds)
{
  float8 values = (float8)(0, 1, 2, 3, 4, 5, 6, 7) + (float)get_global_id (0);

  for (int i = 0; i < rounds; i++)
    {
      values = (((values * factor + 1.0f) * factor + 1.0f) * factor + 1.0f) * factor + 1.0f;
      values = (((values * factor + 1.0f) * factor + 1.0f) * factor + 1.0f) * factor + 1.0f;
    }

  float sum = dot (values.lo, values.hi);

  if (sum < 0)
    *never = sum;
}
