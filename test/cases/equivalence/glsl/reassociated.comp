#version 450
// Vulkan allows it.
// verdict: equivalent
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { float f[]; };
void main() {
#ifndef AFTER
  f[0] = (f[1] + f[2]) + f[3] / 3.0;
#else
  f[0] = f[1] + (f[2] + f[3] * (1.0 / 3.0));
#endif
}
