/* Every operator and statement of the subset, on values that wrap. */
#include <stdio.h>
#define BIG 2147483647
#define TWICE_BIG BIG + BIG // Not in parentheses.

int calls;
int noted(int value);
static int counter(void) {
  static int count = 10;
  return count++;
}

int integers(int a, int b) {
  printf("%d %d %d %d %d\n", a + b, a - b, a * b, a / (b & 63 | 2) / 3, a % 7);
  printf("%d %d %d %d %d %d\n", a & b, a | b ^ 5, ~a, a << (b & 31), a >> 3, - -a);
  printf("%d%d%d%d%d%d%d\n", a < b, a <= b, a > b, a >= b, a == b, a != b, (a < b) < 1 == !a);
  a += b; a -= 3; a *= 5; a /= 2; a %= 100003; a <<= 4; a >>= 1; a &= ~16; a |= 3; a ^= b;
  int c = a++, d = --b;
  return (c, d) + a + (a > b ? 1 : a == b ? 2 : 3);
}

float reals(float x, int n) {
  float y = x * n / 3 - 0x1.8p-1 + .5e1 + 1.f;
  y++;
  n *= 1.5;
  printf("%a %f %d %d %d %d\n", y, -x, n, (int)y, !x, x < n || !(y != y));
  return n > 2 ? n : x;
}

int main() {
  int values[] = {0, 1, -7, 017, 0x7fffffff, -2147483647 - 1, 'a', '\n', '\x41', '\377'};
  for (int i = 0; i < 10; i++)
    for (int j = 9; j >= 0; j -= 3) printf("%d\n", integers(values[i], values[j]));
  for (int i = -2; i < 5; ++i) printf("%g\n", reals(i * 0.1, i));
  for (int bits = 0; bits < 8; bits++) {
    int a = bits & 1, b = bits & 2, c = bits & 4;
    if (noted(a) && noted(b) || !noted(c)) putchar('y'); else putchar('n');
    int both = noted(a) || !(noted(b) && noted(c)) && noted(1);
    a ? (void)noted(0) : (void)0;
    printf(" %d" " %d\t%s\n", both, calls, "\"ok\"");
  }
  int n = 0;
  do {
    if (++n % 2) continue;
    else if (n > 8) break;
    { int n = counter(); printf("%d ", n); }
  } while (n < 100);
  while (1) if (n-- < 3) break;
  for (;;) { return TWICE_BIG * 3 + n; n++; }
}

int noted(int value) { calls = calls * 3 + 1; return value; }
