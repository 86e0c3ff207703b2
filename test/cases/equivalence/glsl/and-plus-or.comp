#version 450
// The same, by arithmetic.
// verdict: equivalent
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  b[2] = (b[0] & b[1]) + (b[0] | b[1]);
#else
  b[2] = b[0] + b[1];
#endif
}
