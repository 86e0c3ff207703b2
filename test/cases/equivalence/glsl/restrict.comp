#version 450
// A restrict buffer overlaps no other.
// verdict: equivalent
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
layout(binding = 1) restrict buffer C { int c[]; };
void main() {
#ifndef AFTER
  b[0] = 1; b[1] = c[0];
#else
  int x = c[0]; b[0] = 1; b[1] = x;
#endif
}
