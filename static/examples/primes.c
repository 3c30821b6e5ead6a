// The sieve of Eratosthenes: prints the primes below 50.
#include <stdio.h>

const int N = 50;
int is_prime[50];

int main() {
  for (int i = 2; i < N; i++)
    is_prime[i] = 1;
  for (int i = 2; i < N; i++) {
    if (!is_prime[i])
      continue;
    printf("%d\n", i);
    for (int j = i * i; j < N; j += i)
      is_prime[j] = 0;
  }
}
