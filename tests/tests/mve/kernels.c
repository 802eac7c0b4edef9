// Loops that clang vectorises with gathers and scatters. `main` runs them all and hashes memory.
#define KERNEL __attribute__((noinline)) void
#define EACH for (int i = 0; i < n; i++)
typedef unsigned char u8;
typedef unsigned short u16;

KERNEL stride_five(int *restrict to, const int *from, int n) { EACH to[i] = from[5 * i + 2]; }
KERNEL backwards(int *restrict to, const int *from, int n) { EACH to[i] = from[400 - 3 * i]; }
KERNEL any_stride(int *restrict to, const int *from, int n, int stride) { EACH to[i] = from[i * stride]; }
KERNEL two_taps(int *restrict to, const int *from, int n) { EACH to[i] = from[7 * i] ^ from[7 * i + 3]; }
KERNEL wide_stride(int *restrict to, const int *from, int n) { EACH to[i] = from[32 * i]; }
KERNEL powers(int *restrict to, const int *from, int n) { EACH to[i] = from[1 << i]; }
KERNEL spread(int *restrict to, const int *from, int n) { EACH to[6 * i + 1] = from[i]; }
KERNEL permute(int *restrict to, const int *from, const u8 *order, int n) { EACH to[order[i]] = from[i]; }
KERNEL look_up(u8 *restrict to, const u8 *table, const u8 *keys, int n) { EACH to[i] = table[keys[i]]; }
KERNEL look_up_shorts(short *restrict to, const short *table, const u16 *keys, int n) { EACH to[i] = table[keys[i] >> 8]; }
KERNEL widen(int *restrict to, const signed char *from, int n) { EACH to[i] = from[5 * i]; }
KERNEL narrow(short *restrict to, const int *from, int n) { EACH to[3 * i] = from[i] >> 3; }
KERNEL floats(float *restrict to, const float *from, int n) { EACH to[3 * i] = from[5 * i]; }
KERNEL if_positive(int *restrict to, const int *from, int n) { EACH if (from[i] > 0) to[3 * i] = from[9 * i]; }
KERNEL transpose(int *restrict to, const int *from, int n) { EACH for (int j = 0; j < n; j++) to[i * n + j] = from[j * n + i]; }

struct particle { int x, y, z; short mass, charge; int spin; };
KERNEL fields(int *restrict to, const struct particle *from, int n) { EACH to[i] = from[i].z + from[i].charge; }

int input[1024], output[1024];
volatile int count = 23;

static unsigned hash;
static KERNEL mix(void) {
  for (int i = 0; i < 256; i++) hash = hash * 31 + ((volatile int *)output)[i];
}

int main(void) {
  for (unsigned i = 0; i < 1024; i++) ((volatile int *)input)[i] = i * 2654435761u & 0xbfffffff;
  int n = count;
  void *to = output, *from = input, *keys = input + 600;
  stride_five(to, from, n), mix();
  backwards(to, from, n), mix();
  any_stride(to, from, n, n - 12), mix();
  two_taps(to, from, n), mix();
  wide_stride(to, from, n), mix();
  powers(to, from, n - 14), mix();
  spread(to, from, n), mix();
  permute(to, from, keys, n), mix();
  look_up(to, from, keys, n), mix();
  look_up_shorts(to, from, keys, n), mix();
  widen(to, from, n), mix();
  narrow(to, from, n), mix();
  floats(to, from, n), mix();
  if_positive(to, from, n), mix();
  transpose(to, from, n - 14), mix();
  fields(to, from, n), mix();
  return hash;
}
