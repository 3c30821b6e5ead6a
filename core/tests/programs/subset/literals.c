// The types that literals have in C, and what follows from them.
#include <stdio.h>

const int chosen = (1 ? 7 : (float)(1 / 0)) / 2 * 2;
const int tiny = 1e-60 ? 1 : 2, edge = -2147483648.5, halved = 0x80000000 / 2;
const float sum = 0.1 + 0.2, odd = 16777217 + 0.5;
int least = -2147483648, mask = 0xffffffff, row[0xffffffff >> 30] = {1, 2, 3};

int first(int n, int a[n]) { return a[0]; }

int main(void) {
  float x = 0.1, y = 16777216;
  int n = -5, *end = row + 3;
  printf("%d %d %d %d %a %a %d\n", chosen, tiny, edge, halved, sum, odd, first(3, row));
  printf("%d %d %d %d\n", x == 0.1, x == 0.1f, y + 1.0 > y, (int)(0.7 * 10 * 1e8));
  printf("%a %a %a %a\n", x * 0.3, -(x + 0.1), n < 0 ? x : 0.1, 0x1.00000001p0);
  x += 1e-9;
  y *= 1.0000001;
  printf("%a %a\n", x, y);
  printf("%d %d %ld\n", -2147483648 - 1 < 0, least == -2147483648, -2147483648 * n);
  printf("%d %d %u %u\n", n < 0x80000000, mask == 0xffffffff, (n & 0xffffffff) >> 4, n / 0xfffffff0);
  printf("%g %d %u %ld\n", (n | 0x80000000) + 0.5, n >> (0x80000001 & 3), -0x80000000, ~(row - end));
  printf("%d %d\n", end[-(end - row)], *(end - (n & 0x80000000) / 0x80000000));
  n /= 0xfffffffb;
  /* A backslash may split the end of a comment. *\
/ n += 10; /* */
  // Spaces may follow the backslash. \ 
  n = 2;
  return n;
}
