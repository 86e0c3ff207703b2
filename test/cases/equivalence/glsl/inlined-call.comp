#version 450
// The same.
// verdict: equivalent
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
int f(int x) { if (x < 0) return 0; return x + x; }
void main() {
#ifndef AFTER
  b[1] = f(b[0]) + f(3);
#else
  b[1] = max(b[0], 0) * 2 + 6;
#endif
}
