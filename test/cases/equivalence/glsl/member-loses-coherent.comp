#version 460
// One member stays coherent, and the other does not.
// verdict: unknown
#ifndef AFTER
layout(binding = 0) buffer B { coherent uint a; coherent uint b; };
#else
layout(binding = 0) buffer B { coherent uint a; uint b; };
#endif
void main() { a = 1; b = 2; }
