#version 450
layout(constant_id = 0) const bool wide = true;
uint width;

void pick() {
  if (wide)
    width = 2u;
  else
    width = 1u;
}

void main() { pick(); }
