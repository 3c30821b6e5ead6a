/* The C library as everyday programs use it. */
#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct wide { long a, b, c; };
struct bits { unsigned low : 3; int high : 11; };
static int started;
__attribute__((constructor)) static void start(void) { started = 7; }

static void say(const char *format, ...) {
  va_list list;
  va_start(list, format);
  vprintf(format, list);
  va_end(list);
}

static double mixed(int count, ...) {
  va_list list, copy;
  va_start(list, count);
  va_copy(copy, list);
  double sum = va_arg(copy, int);
  while (count--) sum += va_arg(list, int) * va_arg(list, double) + va_arg(list, struct wide).c;
  va_end(list);
  return sum;
}

static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(int argc, char **argv) {
  int n, numbers[40];
  char word[16], line[64], text[64];
  double real;
  float single;
  long long big;
  int got = scanf("%d %15s %lf,%f %llx %[a-c]", &n, word, &real, &single, &big, text);
  printf("%d: %d %s %g %a %lld %s %d %s %d\n", got, n, word, real, single, big, text, argc, argv[argc - 1], started);
  ungetc(getchar(), stdin);
  while (fgets(line, sizeof line, stdin)) fputs(line, stdout);
  printf("%d %d\n", feof(stdin) != 0, scanf("%d", &n));

  printf("[%5d|%-5d|%05d|%+d|% d|%.3d|%x|%#X|%#o|%hhd|%lu|%c|%%|%*d|%.0d]\n", 42, 42, -42, 42, 42, 7, 255, 255, 8, 300, -1L, 'z', -4, 1, 0);
  printf("[%8.3s|%-8s|%zu]\n", "abcdef", "ab", sizeof(struct wide));
  double reals[] = {0, -0.0, 1, 0.5, 2.5, 1e-5, 123456.789, 1e21, 999999.5, 1.0 / 3, 5e-324, INFINITY};
  for (int i = 0; i < 12; i++)
    printf("%f %.0f %10.2e %g %#.3G %a %.1a %+08.2f\n", reals[i], reals[i], reals[i], reals[i], reals[i] + 1, reals[i], reals[i], reals[i]);
  say("%d %s %.2f %ld\n", 1, "two", 3.0, 4L);
  printf("%g %.3Lf\n", mixed(2, 1, 0.5, (struct wide){1, 2, 3}, 2, 0.25, (struct wide){4, 5, 6}), n / 8.0L);
  printf("%d %s\n", snprintf(text, 6, "%d-%s", 1234, word), text);

  char *copy = strdup("one, two;three"), *end;
  for (char *token = strtok(copy, ",; "); token; token = strtok(NULL, ",; ")) printf("<%s:%zu>", token, strlen(token));
  free(copy);
  strncat(strcat(strcpy(text, word), "/"), "abcdef", 3);
  memmove(text + 1, text, 4);
  printf("%s %s %s %s %zu %d %d\n", text, strchr(text, '/'), strrchr(text, 'h'), strstr(text, "ab"), strcspn(text, "/"), strcmp(word, "a") > 0, memcmp(text, word, 2) < 0);
  printf("%ld %d %g", strtol(" -0x1fz", &end, 0), atoi("12ab"), atof("2.5e1"));
  printf(" %s %d\n", end, sscanf("7:8", "%d:%d", &numbers[0], &numbers[1]) + numbers[1]);
  for (const char *c = "a1 Z."; *c; c++) printf("%d%d%d%d%c", !!isalpha(*c), !!isdigit(*c), !!isspace(*c), !!ispunct(*c), toupper(*c));

  srand(n);
  for (int i = 0; i < 40; i++) numbers[i] = rand() % 100;
  qsort(numbers, 40, sizeof *numbers, order);
  int *grown = realloc(memcpy(calloc(4, sizeof(int)), numbers + 7, 8), 400);
  printf("\n%d %d %d %d %d\n", numbers[0], numbers[20], numbers[39], grown[1], grown[3]);
  free(grown);

  printf("%.9f %.9f %.9f %g %g %g %g %ld %g\n", sqrt(real), pow(real, 2.5), sin(real) + log(real), floor(-real), fmod(real, 0.75), fmax(real, NAN), fabsf(-single), lround(real), fma(real, real, 1));
  struct bits partly;
  partly.high = -n;
  unsigned __int128 wide = (unsigned __int128)big * big * big * big * big;
  int product, vla[n];
  vla[n - 1] = __builtin_mul_overflow(n, 0x7fffffff, &product);
  printf("%d %llx %d %d %d %x %d\n", partly.high, (long long)(wide / 1000003 >> 40), vla[n - 1], product, __builtin_clz(n), __builtin_bswap32(n), __builtin_popcountll(big));
  fprintf(stderr, "to standard error\n");
  exit(n);
}
