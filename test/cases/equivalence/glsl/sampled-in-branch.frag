#version 450
// In a branch, the derivatives lack their neighbours.
// verdict: unknown
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;
void main() {
#ifndef AFTER
  vec4 t = texture(image, uv); color = uv.x > 0.0 ? t : vec4(0);
#else
  if (uv.x > 0.0) color = texture(image, uv); else color = vec4(0);
#endif
}
