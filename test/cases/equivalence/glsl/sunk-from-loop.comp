#version 450
// After the loop, invocations of all iterations run together.
// verdict: different
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { int b[]; };
#define ID gl_GlobalInvocationID.x
void main() {
#ifndef AFTER
  for (int i = 0;; ++i) if (i >= (b[ID] & 3)) { b[ID] = subgroupAdd(1); break; }
#else
  for (int i = 0;; ++i) if (i >= (b[ID] & 3)) break; b[ID] = subgroupAdd(1);
#endif
}
