#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Words { uint words[]; };
shared uint tile[2];

void main() {
  tile[gl_LocalInvocationID.x] = 7u;
  barrier();
  words[gl_LocalInvocationID.x] = tile[1u - gl_LocalInvocationID.x];
}
