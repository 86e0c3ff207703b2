#version 450
// Storing the value that is there may race with another invocation.
// verdict: unknown
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  if (b[2] > 0) b[1] = 1;
#else
  int old = b[1]; b[1] = b[2] > 0 ? 1 : old;
#endif
}
