#version 450
// The last group to arrive adds up what all have stored. The fence and the
// second barrier are each needed for that to be free of races.
layout(local_size_x = 64) in;
layout(binding = 0) coherent buffer B { uint total, arrived, parts[]; };
shared bool isLast;

void main() {
  parts[gl_GlobalInvocationID.x] = gl_GlobalInvocationID.x;
#if OMIT != 1
  memoryBarrierBuffer();
#endif
  barrier();
  if (gl_LocalInvocationIndex == 0)
    isLast = atomicAdd(arrived, 1) == gl_NumWorkGroups.x - 1;
#if OMIT != 2
  barrier();
#endif
  if (isLast && gl_LocalInvocationIndex == 40)
    for (uint i = 0; i < 64 * gl_NumWorkGroups.x; ++i)
      total += parts[i];
}
