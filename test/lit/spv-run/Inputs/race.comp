#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Counter { int count; };
void main() { count += 1; }
