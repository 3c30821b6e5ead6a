// The corners of the C library, where glibc is the judge.
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (int)(sizeof array / sizeof *array)
#define ERRNO_OF(call) (errno = 0, sink = call, printf(#call " %d\n", errno))

static const char *texts[] = {
    "", " ", "-", "+7", "0", "-0", "0x", "0xg", "0X1f", "0x.", "0x.8", "0x1p", "-0x1p-2z", "089",
    "2em", "1e+", "1.e2", ".", ".5.", "info", "infin", "-Infinity", "in", "nan", "-nan", "z",
    "2147483648", "-9223372036854775808", "-9223372036854775809", "18446744073709551616",
    "-18446744073709551615", "-18446744073709551616", "1e39", "1e999", "1e-999", "1e-310", "0e999",
    "0x1p-1074", "0x1p99999", "1e99999999999", "1.00000005960464477539062500000001"};

static void numbers(const char *text) {
  char *end = 0;
  int bases[] = {0, 1, 10, 16, 36, 37}, used = -1, n = 0, count;
  printf("[%s]", text);
  for (int i = 0; i < COUNT(bases); i++) {
    errno = 0, end = (char *)text;
    long value = strtol(text, &end, bases[i]);
    printf(" %ld %d %d %lu", value, (int)(end - text), errno, strtoul(text, 0, bases[i]));
  }
  errno = 0;
  double wide = strtod(text, &end);
  printf(" %a %d %d", wide, (int)(end - text), errno);
  errno = 0;
  float narrow = strtof(text, 0);
  printf(" %a %d %d", narrow, errno, atoi(text));
  count = sscanf(text, "%d%n", &n, &used);
  printf(" | %d %d %d", count, n, used);
  // Releases of glibc differ on a number that breaks off.
  if (!*end) {
    count = sscanf(text, "%f", &narrow);
    printf(" | %d %a", count, narrow);
  }
  puts("");
}

static void formats(void) {
  int n;
  printf("[%#.0o] [%#o] [%#.0x] [%+.0d] [%5%] [%'d] [%#a] [%#.0a] [%.0a] [%#.3g]%n\n", 0, 0, 0, 0,
         1234, 1.5, 1.0, 1.5, 100.0, &n);
  printf("%d [%010f] [%-6F] [%p]\n", n, INFINITY, NAN, (void *)0);
  long double longs[] = {0, 0.1L, -2.5L, 9.9999999L, 1e-4940L, 18446744073709551615.0L, 1e400L};
  for (int i = 0; i < COUNT(longs); i++)
    printf("%.25Lf %.0Lf %.22Le %Lg %.21Lg\n", longs[i], longs[i], longs[i], longs[i], longs[i]);
  const char *scans[][2] = {{"50 % 7", "%d%%%d"}, {"ab", "%*s %d"}, {"1,2", "%d ,%d"}, {"x", "y"},
                            {"123456", "%2d%0d"}, {"0x1A 017", "%i %i"}, {"1", "%d %d"}, {"", "y"}};
  for (int i = 0; i < COUNT(scans); i++) {
    int a = 0, b = 0, count = sscanf(scans[i][0], scans[i][1], &a, &b);
    printf("%d %d %d\n", count, a, b);
  }
  const char *sets[] = {"%[]a-b]", "%[^c]", "%[b-a]", "%[a-]", "%[^^]", "%2[]-a]"};
  for (int i = 0; i < COUNT(sets); i++) {
    char word[16] = "";
    printf("%d %s\n", sscanf("a]b-c^", sets[i], word), word);
  }
}

static void errors(void) {
  volatile double zero = 0, big = 1e308, sink;
  ERRNO_OF(sqrt(zero - 1)), ERRNO_OF(log(zero)), ERRNO_OF(log(-big)), ERRNO_OF(exp(big));
  ERRNO_OF(exp(-big)), ERRNO_OF(pow(zero, -3)), ERRNO_OF(pow(zero, 3)), ERRNO_OF(pow(-big, 0.3));
  ERRNO_OF(fmod(1, zero)), ERRNO_OF(sin(big * big)), ERRNO_OF(acos(big)), ERRNO_OF(cosh(big));
  ERRNO_OF(ldexp(big, 99)), ERRNO_OF(expf(zero + 100)), ERRNO_OF(exp(big * big));
}

__attribute__((destructor(200))) static void last(void) { puts("last"); }
__attribute__((destructor)) static void late(void) { puts("late"); }

int main(void) {
  for (int i = 0; i < COUNT(texts); i++) numbers(texts[i]);
  formats();
  errors();
  char *end, block[8] = "";
  double payload = strtod("nan(0x12)x", &end);
  printf("%s %d\n", end, *(unsigned char *)&payload);
  printf("%d", ungetc(-23, stdin));
  printf(" %d", getchar());
  printf(" %zu %s\n", fread(block, 2, 3, stdin), block);
  volatile int letter = 'a', negative = -23;
  printf("%d %d %d\n", (isalpha)(letter), (toupper)(negative), tolower(negative));
  volatile size_t none = 0;
  char *volatile nowhere = (char *)8;
  printf("%d %d %zu\n", memcmp(nowhere, nowhere + 1, none), strncmp(nowhere, "a", none),
         fwrite(nowhere, 1, none, stdout));
  exit(3);
}
