unsigned step(unsigned word, unsigned acc) {
  switch (word & 7) {
  case 0: return acc + word;
  case 1: return acc * 3;
  case 4: return acc ^ 0x55;
  case 6: return acc / 5;
  default: return acc + 1;
  }
}
