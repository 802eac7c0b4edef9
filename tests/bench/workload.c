// Several million steps of integer, floating-point and call-heavy work, for timing the interpreter.
int printf(const char *, ...);

static char composite[200000];
static double a[48][48], b[48][48], c[48][48];

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

int main(void) {
  int primes = 0;
  for (int n = 2; n < 200000; n++) {
    if (composite[n]) continue;
    primes++;
    for (int multiple = 2 * n; multiple < 200000; multiple += n) composite[multiple] = 1;
  }
  for (int i = 0; i < 48; i++)
    for (int j = 0; j < 48; j++) a[i][j] = i - j, b[i][j] = i + j;
  for (int i = 0; i < 48; i++)
    for (int j = 0; j < 48; j++)
      for (int k = 0; k < 48; k++) c[i][j] += a[i][k] * b[k][j];
  printf("%d %d %d\n", primes, (int)c[7][9], fibonacci(24));
  return 0;
}
