/* A program that runs the core's internals on fixtures made by core.test.ts. It is C so that the
 * same checks run under emulators and sanitizers. A failed check ends it with a message. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdio.h>
#include <stdlib.h>

#include "recompress/recompress.h"

#define EXPECT(condition, ...)                        \
  do {                                                \
    if (!(condition)) {                               \
      fprintf(stderr, __VA_ARGS__);                   \
      fprintf(stderr, ": expected %s\n", #condition); \
      exit(1);                                        \
    }                                                 \
  } while (0)

#define BLOCK SHA1SCOPE_BLOCK_BYTES

/* From the C library's generator, which starts from the same seed each time. */
#ifdef _WIN32
/* Windows' rand() has 15 bits, too few for a search for a witness to end. This is Knuth's MMIX. */
static inline int wide_rand(void) {
  static uint64_t state;
  state = state * 6364136223846793005u + 1442695040888963407u;
  return (int)(state >> 33);
}
#define rand wide_rand
#endif

static inline size_t below(size_t limit) { return (size_t)rand() % limit; }

typedef struct fixture {
  const uint8_t *bytes;
  size_t size;
} fixture;

/* The supported kernels, ending in NULL. */
typedef const sha1scope_kernel *const *kernel_list;

void print_digests(kernel_list kernels, fixture data, unsigned modes, size_t shortest);
void check_masks(kernel_list kernels, fixture blocks, fixture masks);
void check_screens(kernel_list kernels, fixture plants);
void check_planted(kernel_list kernels, fixture plants);
/* Returns how many real attacks there were among the messages. */
uint64_t check_many(kernel_list kernels, fixture source, fixture attack, size_t mixes);

#endif
