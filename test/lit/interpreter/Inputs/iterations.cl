// Odd and even invocations reach the barrier in different iterations. The return
// keeps them from rejoining before it.
kernel void k(volatile global int *x) {
  int count = x[1] + 2;
  for (int i = 0; i < count; i++) {
    if (i == (int)get_local_id(0) % 2) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (x[0])
        return;
    }
    x[2 + get_global_id(0)] = i;
  }
}
