#version 450
// This stage cannot be run, so a difference is only suspected.
// verdict: unknown
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;
void main() {
#ifndef AFTER
  color = uv.xyxy;
#else
  color = uv.xyyx;
#endif
}
