// The length of each number's Collatz sequence, so neighbors diverge at once.
kernel void collatz(global int *lengths) {
  uint x = get_global_id(0) + 1;
  int length = 0;
  for (; x != 1; ++length)
    x = x % 2 ? 3 * x + 1 : x / 2;
  lengths[get_global_id(0)] = length;
}
