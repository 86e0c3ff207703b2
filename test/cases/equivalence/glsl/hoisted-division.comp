#version 450
// Only the second module can divide by zero.
// verdict: different
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  if (b[1] != 0) b[2] = b[0] / b[1];
#else
  int q = b[0] / b[1]; if (b[1] != 0) b[2] = q;
#endif
}
