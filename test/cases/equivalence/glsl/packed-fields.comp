#version 460
// The two fields define every bit of a variable that had no value.
// verdict: unknown
layout(binding = 0) buffer B { uint v[4]; };
void main() {
  uint p;
  p = bitfieldInsert(bitfieldInsert(p, v[0], 0, 16), v[1], 16, 16);
#ifndef AFTER
  v[2] = p;
#else
  v[2] = p + 1;
#endif
}
