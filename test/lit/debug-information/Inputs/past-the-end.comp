#version 450
layout(binding = 0) buffer Words { uint words[]; };

void main() {
  uint index = words[0];
  words[index] = 1u;
}
