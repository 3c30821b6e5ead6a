/* Much of what C compiles to: varargs, bit-fields, atomics, vectors, assembly, computed gotos. */
#include <complex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

struct flags { unsigned low : 3, high : 9; union { float f; int i; } u; };
typedef float four __attribute__((vector_size(16)));
static const char *names[] = {"zero", "one\t\"quoted\"", "größe"};
_Thread_local int local = 3;
atomic_int counter;
extern int maybe __attribute__((weak));
int first, second;

static int sum(int count, ...) {
  va_list list;
  va_start(list, count);
  int total = 0;
  while (count--) total += va_arg(list, int);
  va_end(list);
  return total;
}
int total(int count, ...) __attribute__((alias("sum")));

int dispatch(const unsigned char *code) {
  static void *targets[] = {&&stop, &&add, &&twice};
  int value = 0;
  goto *targets[*code++];
add: value += 3; goto *targets[*code++];
twice: value *= 2; goto *targets[*code++];
stop: return value;
}

int classify(int n) {
  switch (n) {
  case 1: case 2: case 3: return 10;
  case 4: n += 2; /* falls through */
  case 9: return n;
  default: return n > 100 && n % 2 ? -1 : 0;
  }
}

int jumps(int n) {
  __asm__ goto("" : : "r"(n) : : out);
  return 1;
out:
  return 2;
}

float dot(const float *a, const float *b, int n) {
  float scratch[n], result = 0;
  for (int i = 0; i < n; i++) scratch[i] = a[i] * b[i];
  for (int i = 0; i < n; i++) result += scratch[i];
  return result;
}

int main(void) {
  struct flags f = {5, 300, {0.1f}};
  four v = {1, 2, 3, 4};
  v = v * v + __builtin_shufflevector(v, v, 3, 2, 1, 0);
  int expected = 0;
  atomic_compare_exchange_strong(&counter, &expected, 7);
  atomic_fetch_add(&counter, local);
  atomic_thread_fence(memory_order_acquire);
  volatile int tries = 0;
  jmp_buf again;
  if (setjmp(again) < 2) longjmp(again, ++tries);
  double complex z = (1 + 2 * I) * (3 - I);
  __int128 wide = (__int128)1 << 100;
  const float xs[] = {1.5f, -2, 4};
  printf("%d %d %x %g %d %d %g %Lf %d\n", f.low, f.high, f.u.i, v[1], counter, tries, creal(z), 1.0L / 3, (int)(wide >> 98));
  printf("%d %d %d %d %s %g\n", total(3, 1, 2, 3), dispatch((const unsigned char *)"\1\2\1"), classify(4), jumps(1), names[2], dot(xs, xs, 3));
  printf("%d %ld\n", &maybe != 0, ((long)&first & 3) * 5 + (&first + 1 == &second) * 0);
  return 0;
}
