#version 450
// A constant trip count is unrolled.
// verdict: equivalent
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  int s = 0; for (int i = 1; i < 4; ++i) s += b[i]; b[0] = s;
#else
  b[0] = b[3] + b[2] + b[1];
#endif
}
