int no_store(const int *p) {
  return (p[0] * p[1] + p[2] * p[3]) ^ (p[4] * p[5] + p[6] * p[7]);
}

int may_alias(const int *p, int *out) {
  *out = p[0] * p[1] + p[2] * p[3];
  return p[4] * p[5] + p[6] * p[7];
}

int no_alias(const int *restrict p, int *restrict out) {
  *out = p[0] * p[1] + p[2] * p[3];
  return p[4] * p[5] + p[6] * p[7];
}
