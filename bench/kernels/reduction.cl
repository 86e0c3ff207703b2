// A sum, by a tree in workgroup memory and then one atomic for each group.
kernel void reduction(global const int *x, global int *total) {
  local int parts[256];
  int i = get_local_id(0);
  parts[i] = x[get_global_id(0)];
  for (int step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < step)
      parts[i] += parts[i + step];
  }
  if (i == 0)
    atomic_add(total, parts[0]);
}
