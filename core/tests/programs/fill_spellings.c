// More spellings of the fills in fills.c, with the same meaning of fill_*, rows_* and trap_*.
// A flat_* function fills rows too, but only row by row if its arithmetic may wrap.
int printf(const char *, ...);

int mem[40][16];
int limit, calls;
typedef int Row[16];
#define ROW(i) for (int j = 0; j < n; j++) a[i][j] = 5

int fill_from(int *a, int n, int t) { int i; for (i = t; i < n; i++) a[i] = 1; return i; }
int fill_mirrored(int *a, int n, int t) { int i = t; while (n > i) { a[i + t] = 2; i = 1 + i; } return i; }
int fill_inclusive(int *a, int n, int t) { int i; for (i = t; i <= n; ++i) a[i] = 3; return i; }
int fill_until(int *a, int n, int t) { int i; for (i = -4; i != n; i++) a[i] = 4; return i; }
int fill_negated(int *a, int n, int t) { int i = 0; while (!(i >= n)) a[i++] = 5; return i; }
int fill_at_least_one(int *a, int n, int t) { int i = 0; do a[i] = 5; while (++i < n); return i; }
int fill_do(int *a, int n, int t) { int i = t; do { a[i] = 6; i++; } while (i <= n); return i; }
int fill_pointer(int *a, int n, int t) { int *p = a; for (int i = t; i < n; i++) *p++ = 7; return p - a; }
int fill_second(int *a, int n, int t) { int k = t, m = 9; for (int i = 0; i < n; i++, m -= 3) a[k++] = 8; return k * m; }
int fill_product(int *a, int n, int t) { for (int i = 0; i < n - 1; i++) a[t * n + i - 1] = 9; return 0; }
int fill_long(int *a, int n, int t) { long i; for (i = 0; i < n; i++) a[i + t] = 10; return i; }
int fill_unsigned(int *a, int n, int t) { unsigned i; for (i = 1; i < n + 3u; i++) a[i] = 11; return i; }
int fill_size(int *a, int n, int t) { unsigned long m = n + 2; for (unsigned long i = 0; i < m; i++) a[i] = 12; return 0; }
int fill_global(int *a, int n, int t) { limit = n; for (int i = 0; i < limit; i++) mem[t + 3][i] = 13; return 0; }

int rows_mirrored(Row *a, int n, int t) { int i; for (i = 0; n > i; i++) if (t > i) ROW(i); return i; }
int rows_else(Row *a, int n, int t) { for (int i = 0; i < n; i++) if (i < t) {} else ROW(i); return 0; }
int rows_continue(Row *a, int n, int t) { for (int i = 0; i < n; i++) { if (i >= t) continue; ROW(i); } return 0; }
int rows_at_most(Row *a, int n, int t) { for (int i = -1; i < n; i++) if (i <= t) ROW(i); return 0; }
int rows_above(Row *a, int n, int t) { int i; for (i = 1; i < n; i++) if (i > t) ROW(i); return i; }
int rows_all(Row *a, int n, int t) { for (int i = t; i < n; i++) ROW(i); return 0; }
int rows_divided(Row *a, int n, int t) { for (int i = 0; i < n; i++) if (i >= 12 / n) ROW(i); return 0; }
int rows_global(Row *a, int n, int t) { limit = t; for (int i = 0; i < n; i++) if (i >= limit) for (int j = 1; j < 4; j++) mem[i + 1][j + 2] = 6; return 0; }
int rows_pointer(Row *a, int n, int t) {
  int *p = a[0];
  for (int i = 0; i < n; i++, p += 16) if (i >= t) for (int j = 0; j < n; j++) p[j] = 7;
  return p - a[0];
}
int flat_second(int *a, int n, int t) {
  int at = 3;
  for (int i = 0; i < n; i++, at += 16) if (i >= t) for (int j = 0; j < n; j++) a[at + j] = 8;
  return at;
}
int flat_product(int *a, int n, int t) { for (int i = 0; i < n; i++) if (i < t) for (int j = 0; j < n; j++) a[i * 16 + j] = 9; return 0; }

int trap_narrow_index(int *a, int n, int t) { for (int i = 0; i < n; i++) a[(unsigned char)(i + 253)] = 1; return 0; }
int trap_second_exit(int *a, int n, int t) { int i; for (i = 0; i < n; i++) { if (i == t) break; a[i] = 1; } return i; }
int trap_effect_in_header(int *a, int n, int t) { for (int i = 0; calls++, i < n; i++) a[i] = 1; return 0; }
int trap_store_in_header(int *a, int n, int t) { for (int i = 0; a[i] = 1, i < n; i++) {} return 0; }
int trap_sum(int *a, int n, int t) { int s = 0; for (int i = 0; i < n; i++) { a[i] = 1; s += i; } return s; }
int trap_moving_bound(int *a, int n, int t) { for (int i = 0; i < n - i; i++) a[i] = 1; return 0; }
int trap_some(int *a, int n, int t) { for (int i = 0; i < n; i++) if (i < t) a[i] = 1; return 0; }
int trap_triangle(Row *a, int n, int t) { for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) a[i][j] = 1; return 0; }
int trap_threshold_overwritten(Row *a, int n, int t) { a[0][1] = t; for (int i = 0; i < n; i++) if (i < a[0][1]) ROW(i); return 0; }
int trap_moving_threshold(Row *a, int n, int t) { for (int i = 0; i < n; i++) if (i < t - i) ROW(i); return 0; }
int trap_unsigned_threshold(Row *a, int n, int t) { for (int i = -2; i < n; i++) if (i < (unsigned)t) ROW(i); return 0; }
int trap_two_guards(Row *a, int n, int t) { for (int i = 0; i < n; i++) if (i < t && i >= 2) ROW(i); return 0; }
int trap_step_in_guard(int *a, int n, int t) {
  for (int i = 0; i < n; i++) if (i >= t) { for (int j = 0; j < n; j++) a[j] = 1; a += 16; }
  return 0;
}
int trap_inner_counter(Row *a, int n, int t) { int j = -1; for (int i = 0; i < n; i++) if (i < t) for (j = 0; j < n; j++) a[i][j] = 1; return j; }

static void report(int result) {
  unsigned sum = calls + result;
  for (int i = 0; i < 40; i++)
    for (int j = 0; j < 16; j++) { sum = sum * 31 + mem[i][j]; mem[i][j] = i - j; }
  printf("%u\n", sum);
}

#define F(name) report(name((void *)mem[12], n, t));
int main(void) {
  for (int n = -2; n <= 6; n++)
    for (int t = -3; t <= 8; t++) {
      F(fill_from) F(fill_mirrored) F(fill_inclusive) F(fill_until) F(fill_negated) F(fill_at_least_one)
      F(fill_do) F(fill_pointer) F(fill_second) F(fill_product) F(fill_long) F(fill_unsigned)
      F(fill_size) F(fill_global) F(rows_mirrored) F(rows_else) F(rows_continue) F(rows_at_most)
      F(rows_above) F(rows_all) F(rows_divided) F(rows_global) F(rows_pointer) F(flat_second)
      F(flat_product) F(trap_narrow_index) F(trap_second_exit) F(trap_effect_in_header)
      F(trap_store_in_header) F(trap_sum) F(trap_moving_bound) F(trap_some) F(trap_triangle)
      F(trap_threshold_overwritten) F(trap_moving_threshold) F(trap_unsigned_threshold)
      F(trap_two_guards) F(trap_step_in_guard) F(trap_inner_counter)
    }
  // The distance from the start to the bound wraps, or the threshold is the largest `int`.
  report(fill_from(mem[12], -2147483647 - 1, 5));
  report(rows_at_most(mem + 12, 3, 2147483647));
  report(rows_above(mem + 12, 3, 2147483647));
  report(rows_else(mem + 12, 3, -2147483647 - 1));
  return 0;
}
