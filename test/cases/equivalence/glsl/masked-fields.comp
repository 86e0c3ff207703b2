#version 460
// A mask defines some bits of a variable that had no value.
// verdict: unknown
layout(binding = 0) buffer B { uint v[4]; };
void main() {
  uint p;
  p = (p & ~0xffu) | (v[0] & 0xffu);
#ifndef AFTER
  v[1] = p & 0xff;
#else
  v[1] = 256;
#endif
}
