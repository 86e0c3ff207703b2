#version 460
// A shift by too much may give zero.
// verdict: unknown
layout(binding = 0) buffer B { uint v[4]; };
#ifndef AFTER
void main() { v[1] = v[0]; }
#else
void main() { uint q = 9 / (1u << v[0]); v[1] = v[0]; }
#endif
