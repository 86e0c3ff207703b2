#version 450
// The same, for any number of trips.
// verdict: equivalent
layout(local_size_x = 1) in;
layout(binding = 0) buffer B { int b[]; };
void main() {
#ifndef AFTER
  int n = b[0], s = 0;
  for (int i = 0; i < n; ++i) s += b[2 + i];
  b[1] = s;
#else
  int n = b[0], s = 0, i = 0;
  if (n > 0) do { s += b[2 + i]; } while (++i < n);
  b[1] = s;
#endif
}
