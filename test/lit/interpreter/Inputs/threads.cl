// Kernels for threads.test. Each works long enough for threads to be started.

#define KERNEL(name) kernel void name(global uint *o)
#define G ((uint)get_global_id(0))
#define GROUP ((uint)get_group_id(0))

static uint work(uint x) {
  for (int i = 0; i < 150; ++i)
    x = x * 1664525u + (x >> 9);
  return x;
}

KERNEL(independent) { o[G] = work(G); }

// The result shows the order of the atomics.
KERNEL(ticket) { o[1 + G] = atomic_add(o, work(G)); }

// Each group reads what the one before has written.
KERNEL(chain) { o[G + 64] = work(o[G] + G); }

// Only two groups far apart conflict.
KERNEL(late_conflict) {
  o[G] = work(G);
  if (G == 100 * 64)
    o[G] += o[50 * 64];
}

// The first groups do not write at all.
KERNEL(late_writer) {
  uint x = work(G);
  if (GROUP > 20 || x == 12345)
    o[G] = x;
}

KERNEL(many_faults) { o[GROUP > 70 ? G * 1000 : G] = work(G); }

KERNEL(many_warnings) {
  *(global uint *)((global char *)o + 8 * G + (GROUP > 70)) = work(G);
}

KERNEL(one_endless) {
  uint x = work(G);
  while (GROUP == 70 && ((volatile global uint *)o)[G] == 0)
    ;
  o[G] = x;
}
