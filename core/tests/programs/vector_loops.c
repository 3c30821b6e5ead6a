// Loops that clang vectorises with masks, gathers and reductions.
#include <stdio.h>

#define N 70
#define LOOP __attribute__((noinline))

LOOP void clip(int *restrict to, const int *restrict from, const int *restrict on, int n) {
  for (int i = 0; i < n; i++)
    if (on[i] > 0) to[i] = from[i] + 1;
}

LOOP void backwards(double *restrict to, const double *restrict from, const int *on, int n) {
  for (int i = n - 1; i >= 0; i--)
    if (on[i] & 1) to[i] = from[i] * 2;
}

LOOP int gathered(const int *table, const int *at, int n) {
  int most = -1;
  for (int i = 0; i < n; i++)
    if (at[i] >= 0 && table[at[i]] > most) most = table[at[i]];
  return most;
}

LOOP int last_above(const int *values, int bound, int n) {
  int last = -1;
  for (int i = 0; i < n; i++)
    if (values[i] > bound) last = values[i];
  return last;
}

int main(void) {
  int on[N], from[40], to[40] = {0};
  double reals[N], doubled[N] = {0};
  for (int i = 0; i < N; i++) on[i] = i < 40 ? i * 7 % 11 - 3 : -2, reals[i] = i / 4.0;
  for (int i = 0; i < 40; i++) from[i] = i * i % 23;
  clip(to, from, on, N);
  // LLVM 14 steps three elements before the start with `inbounds`, so there must be some.
  backwards(doubled + 4, reals + 4, on + 4, N - 4);
  for (int i = 0; i < 40; i++) printf("%d %g\n", to[i], doubled[i]);
  printf("%d %d\n", gathered(from, on, N), last_above(on, 2, N));
}
