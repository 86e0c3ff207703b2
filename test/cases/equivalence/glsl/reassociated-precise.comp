#version 450
// NoContraction forbids it.
// verdict: different
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { float f[]; };
void main() {
#ifndef AFTER
  precise float x = (f[1] + f[2]) + f[3]; f[0] = x;
#else
  precise float x = f[1] + (f[2] + f[3]); f[0] = x;
#endif
}
