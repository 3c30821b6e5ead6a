// A whole program, with the C library and recursion.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static unsigned gcd(unsigned a, unsigned b) { return b ? gcd(b, a % b) : a; }

int vowels(const char *text) {
  int count = 0;
  for (; *text; text++) count += strchr("aeiou", *text) != 0;
  return count;
}

int main(void) {
  char *copy = malloc(16);
  if (!copy) return 1;
  strcpy(copy, "counterexample");
  printf("%d %u %zu\n", vowels(copy), gcd(84, 36), strlen(copy));
  printf("done\n");
  free(copy);
  return 0;
}
