#version 460
// A volatile store is never dead.
// verdict: unknown
#extension GL_EXT_buffer_reference : require
layout(buffer_reference) volatile buffer R { uint a; };
layout(push_constant) uniform P { R r; };
#ifndef AFTER
void main() { r.a = 2; r.a = 1; }
#else
void main() { r.a = 1; }
#endif
