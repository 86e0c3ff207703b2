#version 460
// A buffer reference has qualifiers too.
// verdict: unknown
#extension GL_EXT_buffer_reference : require
#ifndef AFTER
layout(buffer_reference) coherent buffer R { uint a; };
#else
layout(buffer_reference) buffer R { uint a; };
#endif
layout(push_constant) uniform P { R r; };
void main() { r.a = 1; }
