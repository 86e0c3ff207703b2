#version 460
// Without NonUniform, the index must be the same in all invocations.
// verdict: unknown
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) buffer B { float u; } b[4];
layout(location = 0) flat in int i;
layout(location = 0) out float color;
#ifndef AFTER
void main() { color = b[nonuniformEXT(i)].u; }
#else
void main() { color = b[i].u; }
#endif
