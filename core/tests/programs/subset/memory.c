// Arrays, their initialisers, constants and pointers. `main` falls off its end.
#include <stdio.h>

const int N = 2 * 3 - 2, HALF = 2.9;
const float SCALE = 1 / 4 + 1.0 / 4;
int sparse[3][100000] = {{1, 2}, {}, {3}};
int mixed[2][3][4] = {1, 2, 3, 4, {5}, 6, {7}, 8, 9, {{10}, 11}};
float weights[N + 1] = {1, -0.0, SCALE * 3};
int total = N > 3 && HALF ? 1 << N : 1 / 0;
int *cursor = &total, *rows[2];

void swap(int *a, int *b) { int old = *a; *a = *b; *b = old; }
int *last(int items[], int count) { return items + count - 1; }
void point(int **out, int *at) { *out = at; }

void show(const int grid[][2 + 2], int count) {
  for (int i = 0; i < count; i++)
    for (const int *p = grid[i]; p != grid[i] + N; p++) printf("%d ", *p);
  puts("");
}

int main(void) {
  show(mixed[0], 3);
  show(mixed[1], 3);
  printf("%d %d %d %d\n", sparse[0][1], sparse[1][0], sparse[2][0], sparse[2][99999]);
  for (int round = 0; round < 2; round++) {
    int local[][4] = {{round}, 1, total, 0, 3, {4, 5}}, big[50000] = {0, 7};
    swap(&local[0][0], last(local[1], N));
    show(local, 3);
    printf("%d %d\n", big[1], big[49999]++);
    local[2][3] = 9;
  }
  const int primes[] = {2, 3, 5};
  int *none = 0, *end = &sparse[0][50];
  point(&rows[1], sparse[0]);
  *cursor += primes[HALF] + *++rows[1];
  printf("%d %d %d %d\n", total, (int)(end - rows[1]), !none && end, rows[0] == NULL);
  float *w = weights;
  while (w < weights + N) printf("%a ", *w++);
}
