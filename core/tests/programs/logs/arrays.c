// Loops that are vectorised, unrolled or turned into library calls.
int sum(const int *values, int count) {
  int total = 0;
  for (int i = 0; i < count; i++) total += values[i];
  return total;
}

void scale(float *restrict to, const float *restrict from, float factor, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i] * factor + 1.0f;
}

void add(int *to, const int *from, unsigned count) {
  for (unsigned i = 0; i < count; i++) to[i] += from[i];
}

void clear(char *bytes, int count) {
  for (int i = 0; i < count; i++) bytes[i] = 0;
}

unsigned mix(unsigned a, unsigned b) { return (a + b) ^ 5; }
