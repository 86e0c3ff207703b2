#version 450
// The counterexample must replay although a buffer is gone.
// verdict: different
#ifndef AFTER
layout(binding = 0) buffer C { int c[]; };
#endif
layout(local_size_x = 1) in;
layout(binding = 1) buffer B { int b[]; };
void main() {
#ifndef AFTER
  b[0] = b[1] + 1;
#else
  b[0] = b[1] + 2;
#endif
}
