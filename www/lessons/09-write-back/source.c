void every_third(int *restrict dst, const int *restrict src) {
  for (int i = 0; i < 256; i++)
    dst[i] = src[3 * i];
}
