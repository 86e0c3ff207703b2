#version 450
// A driver may now fuse what it could not before.
// verdict: unknown
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { float f[]; };
void main() {
#ifndef AFTER
  precise float x = f[1] * f[2] + f[3]; f[0] = x;
#else
  f[0] = f[1] * f[2] + f[3];
#endif
}
