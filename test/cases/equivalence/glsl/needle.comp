#version 450
// Only a solver finds the input.
// They differ on --input 2xi32=-378428850,0.
// verdict: different
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  b[1] = b[0] * 40503 + 17 == 1234567891 ? 1 : 0;
#else
  b[1] = 0;
#endif
}
