#version 450
// No bound on the trips may pass for a proof.
// They differ on --input 2xi32=6000,0.
// verdict: different
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  int n = b[0], s = 0;
  for (int i = 0; i < n; ++i) s += i;
  b[1] = s;
#else
  int n = b[0], s = 0;
  for (int i = 0; i < n; ++i) s += i == 5000 ? 0 : i;
  b[1] = s;
#endif
}
