typedef int int2 __attribute__((ext_vector_type(2)));

int bounce(int pos) {
  int total = 0;
  do {
    int2 pair = (int2){50, 12} - (int2){pos, pos};
    total = total * 7 + pair.x;
    pos = pair.y;
  } while (pos > 6);
  return total;
}
