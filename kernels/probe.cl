/* A calculation with a known answer, through local memory, a barrier, rounding and saturation. */
__kernel __attribute__ ((reqd_work_group_size (8, 8, 1))) void
probe (__global uchar *answers, float factor)
{
  __local float products[64];
  int item = get_local_id (1) * 8 + get_local_id (0);

  products[item] = factor * item;
  barrier (CLK_LOCAL_MEM_FENCE);
  answers[item] = convert_uchar_sat_rte (products[63 - item]);
}
