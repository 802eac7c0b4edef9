int four(const int *v) {
  return v[0] * v[1] + v[2] * v[3];
}

int three(const int *v) {
  return v[0] * v[1] + v[2];
}

int three_of_four(const int v[static 4]) {
  return v[0] * v[1] + v[2];
}
