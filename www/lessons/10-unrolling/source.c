typedef int int2 __attribute__((ext_vector_type(2)));

int blur(const int *weights) {
  int total = 0;
  int tap = 2;
  while (tap < 6) {
    int2 pair = (int2){tap, tap} + (int2){-2, 1};
    total = total * 7 + weights[pair.x];
    tap = pair.y;
  }
  return total;
}
