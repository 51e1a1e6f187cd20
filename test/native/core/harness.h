/* A program that runs the core's internals on fixtures made by core.test.ts. It is C so that the
 * same checks run under emulators and sanitizers. A failed check ends it with a message. */
#ifndef HARNESS_H
#define HARNESS_H

#include <stdio.h>
#include <stdlib.h>

#include "recompress.h"

#define EXPECT(condition, ...)                        \
  do {                                                \
    if (!(condition)) {                               \
      fprintf(stderr, __VA_ARGS__);                   \
      fprintf(stderr, ": expected %s\n", #condition); \
      exit(1);                                        \
    }                                                 \
  } while (0)

typedef struct fixture {
  const uint8_t *bytes;
  size_t size;
} fixture;

/* The supported kernels, ending in NULL. */
typedef const sha1scope_kernel *const *kernel_list;

void print_digests(kernel_list kernels, fixture data, unsigned modes, size_t shortest);
void check_masks(kernel_list kernels, fixture blocks, fixture masks);
void check_screens(kernel_list kernels, fixture plants);
void check_queue(kernel_list kernels, fixture plants);

#endif
