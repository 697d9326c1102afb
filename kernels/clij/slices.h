/* Lets a kernel that is launched in slices along y see one 2-D launch. A slice is a whole number of
 * work-groups, and its offset along z is the height of all slices together. */

size_t
ggpu_global_id (uint axis)
{
  return axis == 2 ? 0 : get_global_id (axis);
}

size_t
ggpu_global_size (uint axis)
{
  return axis == 1 ? get_global_offset (2) : get_global_size (axis);
}

size_t
ggpu_group_id (uint axis)
{
  return ggpu_global_id (axis) / get_local_size (axis);
}

size_t
ggpu_num_groups (uint axis)
{
  return ggpu_global_size (axis) / get_local_size (axis);
}

#define get_global_id(axis) ggpu_global_id (axis)
#define get_global_size(axis) ggpu_global_size (axis)
#define get_global_offset(axis) ((size_t)0)
#define get_group_id(axis) ggpu_group_id (axis)
#define get_num_groups(axis) ggpu_num_groups (axis)
#define get_work_dim() 2u
