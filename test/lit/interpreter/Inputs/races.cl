// Kernels for races.test, which runs two groups of 64 invocations.

#define KERNEL(name) kernel void name(global int *x, global int *o)
#define L ((int)get_local_id(0))
#define G ((int)get_global_id(0))

KERNEL(read_after_write) {
  local int t[64];
  t[L] = x[G];
  o[G] = t[63 - L];
}

KERNEL(write_after_read) {
  local int t[64];
  t[L] = x[G];
  barrier(CLK_LOCAL_MEM_FENCE);
  t[L] = L < 63 ? t[L + 1] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  o[G] = t[L];
}

KERNEL(write_after_write) { o[G / 2] = G; }

KERNEL(between_groups) {
  int seen = x[(G + 64) % 128];
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[G] = seen + 1;
}

KERNEL(wrong_fence) {
  o[G] = x[G];
  barrier(CLK_LOCAL_MEM_FENCE);
  o[128 + G] = o[G ^ 63];
}

KERNEL(atomic_after_plain) {
  if (G == 0)
    o[0] = 5;
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_add(o, 1);
}

KERNEL(plain_after_atomic) { o[1 + G] = atomic_add(o, 1) + o[0]; }

KERNEL(overlapping_byte) {
  o[G] = 7;
  if (G == 5)
    ((global char *)o)[25] = 1;
}

// Only the first of many loads races with the store.
KERNEL(early_load) {
  int seen = x[0];
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (G == 127)
    x[0] = seen + 1;
  o[G] = seen;
}

// These have no race.

KERNEL(right_fence) {
  o[G] = x[G];
  barrier(CLK_GLOBAL_MEM_FENCE);
  o[128 + G] = o[G ^ 63];
}

KERNEL(same_value) { o[0] = 7; }

KERNEL(neighboring_bytes) { ((global char *)o)[G] = G + 1; }

KERNEL(counter) {
  local int count;
  if (L == 0)
    count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&count, x[G]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (L == 0)
    atomic_add(o, count);
}
