#version 460
// A restrict member says nothing about the others.
// verdict: unknown
layout(binding = 0) buffer B { restrict uint a; uint b; };
layout(binding = 1) buffer C { uint c, d; };
#ifndef AFTER
void main() { b = 1; d = 2; }
#else
void main() { d = 2; b = 1; }
#endif
