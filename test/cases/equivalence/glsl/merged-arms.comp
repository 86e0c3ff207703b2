#version 450
// Each invocation runs the same instructions, but with other neighbours.
// verdict: different
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 4) in;
layout(binding = 0) buffer B { int b[]; };
#define ID gl_GlobalInvocationID.x
void main() {
#ifndef AFTER
  if (b[ID] > 3) b[ID] = subgroupAdd(1); else b[ID] = subgroupAdd(1);
#else
  b[ID] = subgroupAdd(1);
#endif
}
