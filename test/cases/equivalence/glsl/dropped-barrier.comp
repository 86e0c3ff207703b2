#version 450
// Without the barrier, a subgroup reads what another has not yet stored.
// verdict: different
layout(local_size_x = 64) in;
layout(binding = 0) buffer B { int b[]; };
#define ID gl_GlobalInvocationID.x
shared int s[64];
void main() {
#ifndef AFTER
  s[ID & 63] = 1; barrier(); b[ID] = s[63 - (ID & 63)];
#else
  s[ID & 63] = 1; b[ID] = s[63 - (ID & 63)];
#endif
}
