/* Wraps the reference library's functions, which are compiled as Sound*, to go wrong in one way. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void SoundInit(void *ctx);
void SoundUpdate(void *ctx, const char *data, size_t length);
int SoundFinal(unsigned char *digest, void *ctx);

static int is(const char *fault) { return strcmp(FAULT, fault) == 0; }

void SHA1DCInit(void *ctx) {
  if (is("crashes")) abort();
  if (is("exits")) exit(0);
  while (is("hangs")) {
  }
  SoundInit(ctx);
}

void SHA1DCUpdate(void *ctx, const char *data, size_t length) {
  static unsigned calls;
  /* No message of the first checks has one of these lengths. */
  if (is("crashes-later") && length >= 1 << 20) *(volatile char *)16 = 0;
  if (is("skips-long") && length >= 1 << 20) return;
  if (is("skips-one") && length == 256 && ++calls % 100 == 0) return;
  SoundUpdate(ctx, data, is("wrong") && length == 56 ? 55 : length);
}

int SHA1DCFinal(unsigned char *digest, void *ctx) {
  const int attacked = SoundFinal(digest, ctx);
  if (is("blind")) {
    putchar('.');
    fflush(stdout);
  }
  return is("alarmist") || (attacked && !is("blind"));
}
