#version 450
layout(location = 0) in float level;
layout(location = 0) out float color;

float shade(float x, inout float total) {
  total += x;
  if (x < 0.0)
    return 0.0;
  return x * total;
}

void main() {
  float total = 0.0;
  for (int i = 0; i < 4; ++i) {
    float part = shade(level, total);
    if (part > 2.0 && shade(part, total) > 1.0)
      break;
  }
  color = total;
}
