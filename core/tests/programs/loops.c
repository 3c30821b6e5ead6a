/* Loop-heavy code for the interpreter's benchmark: a sieve, a matrix product and a recursion. */
static char composite[200000];
static int a[60][60], b[60][60], c[60][60];

static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

int main(void) {
  int primes = 0;
  for (int i = 2; i < 200000; i++) {
    if (composite[i]) continue;
    primes++;
    for (int j = i + i; j < 200000; j += i) composite[j] = 1;
  }
  for (int i = 0; i < 60; i++)
    for (int j = 0; j < 60; j++) a[i][j] = i + j, b[i][j] = i - j;
  for (int i = 0; i < 60; i++)
    for (int j = 0; j < 60; j++)
      for (int k = 0; k < 60; k++) c[i][j] += a[i][k] * b[k][j];
  return primes + c[59][0] + fib(18) != 17984 + 174640 + 2584;
}
