#version 450
// An image read is an uninterpreted function.
// verdict: equivalent
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D image;
void main() {
#ifndef AFTER
  vec4 t = texture(image, uv); color = t + texture(image, uv);
#else
  color = 2.0 * texture(image, uv.yx.yx);
#endif
}
