#version 450
// The same barriers and subgroup operations, for any number of trips.
// verdict: equivalent
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { int b[]; };
#define ID gl_GlobalInvocationID.x
layout(push_constant) uniform N { int n; };
shared int s[4];
void main() {
#ifndef AFTER
  for (int i = 0; i < n; ++i) { s[ID & 3] = i * 2; barrier(); b[ID] += subgroupAdd(s[~ID & 3]); barrier(); }
#else
  for (int i = 0; n > i; i = 1 + i) { s[ID % 4] = i + i; barrier(); b[ID] += subgroupAdd(s[~ID & 3]); barrier(); }
#endif
}
