struct Pixel { int red, green, blue, alpha; };

int shade(const struct Pixel *p) {
  return (p->red + p->green) * p->alpha;
}
