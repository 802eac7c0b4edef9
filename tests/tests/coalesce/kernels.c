// Ordinary C, whose neighbouring loads and stores should be coalesced.

// A five-point stencil, on two cells at a time.
void stencil(float *restrict out, const float *restrict in, int width, int height) {
  for (int y = 1; y < height - 1; y++)
    for (int x = 1; x < width - 2; x += 2) {
      int i = y * width + x;
      out[i] = in[i - 1] + in[i + 1] + in[i - width] + in[i + width] - 4 * in[i];
      out[i + 1] = in[i] + in[i + 2] + in[i + 1 - width] + in[i + 1 + width] - 4 * in[i + 1];
    }
}

float laplace(const float grid[restrict][64], int y, int x) {
  return grid[y][x - 1] + grid[y][x + 1] + grid[y - 1][x] + grid[y + 1][x] - 4 * grid[y][x];
}

void premultiply(float *restrict out, const float *restrict rgba, unsigned pixels) {
  for (unsigned i = 0; i < pixels; i++) {
    float alpha = rgba[4 * i + 3];
    out[4 * i] = rgba[4 * i] * alpha;
    out[4 * i + 1] = rgba[4 * i + 1] * alpha;
    out[4 * i + 2] = rgba[4 * i + 2] * alpha;
    out[4 * i + 3] = alpha;
  }
}

#define ROW(r) out[r] = m[r][0] * v[0] + m[r][1] * v[1] + m[r][2] * v[2] + m[r][3] * v[3]
void transform(float *restrict out, const float m[restrict 4][4], const float *restrict v) {
  ROW(0), ROW(1), ROW(2), ROW(3);
}

struct particle {
  float x, y, z, vx, vy, vz;
  int age;
};

void advance(struct particle *restrict particles, int count, float dt) {
  for (int i = 0; i < count; i++) {
    particles[i].x += particles[i].vx * dt;
    particles[i].y += particles[i].vy * dt;
    particles[i].z += particles[i].vz * dt;
    particles[i].age++;
  }
}
