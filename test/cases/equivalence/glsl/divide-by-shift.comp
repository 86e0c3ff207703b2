#version 450
// They differ on --input 2xi32=-1,5.
// verdict: different
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  b[1] = b[0] / 4;
#else
  b[1] = b[0] >> 2;
#endif
}
