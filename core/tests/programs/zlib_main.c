/* Compresses made-up text at each level, prints what comes out, and checks the way back. */
#include <stdio.h>
#include <string.h>

typedef unsigned char byte;
int compress2(byte *to, unsigned long *size, const byte *from, unsigned long count, int level);
int uncompress(byte *to, unsigned long *size, const byte *from, unsigned long count);
unsigned long crc32(unsigned long start, const byte *bytes, unsigned count);
unsigned long adler32(unsigned long start, const byte *bytes, unsigned count);

static byte text[200000], packed[210000], unpacked[200000];

int main(void) {
  unsigned seed = 1;
  for (unsigned i = 0; i < sizeof text; i++) {
    seed = seed * 1103515245 + 12345;
    text[i] = i > 999 && seed >> 29 ? text[i - 1 - i / 64 % 999] : 'a' + (seed >> 16) % 23;
  }
  for (int level = 0; level <= 9; level++) {
    unsigned long size = sizeof packed, back = sizeof unpacked;
    if (compress2(packed, &size, text, sizeof text, level) || uncompress(unpacked, &back, packed, size)) return 1;
    if (back != sizeof text || memcmp(text, unpacked, back)) return 2;
    printf("%d: %lu %lx %lx\n", level, size, crc32(0, packed, size), adler32(1, packed, size));
  }
  return 0;
}
