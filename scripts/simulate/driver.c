/* driver KERNEL plain|detect LENGTH...: hashes messages from standard input with the loop that
 * `tune` times, between two calls of `mark`. Prints the blocks and the tail entries. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "timing/feed.h"

static uint8_t data[1 << 20];
static uint32_t lengths[FEED_BATCH];
static feed_memory memory;

__attribute__((noinline)) void mark(void) { __asm__ volatile("" ::: "memory"); }

int main(int argc, char **argv) {
  const size_t count = (size_t)argc - 3;
  if (argc < 4 || count > FEED_BATCH || !fread(data, 1, sizeof data, stdin)) return 1;
  for (size_t i = 0; i < count; i++) lengths[i] = (uint32_t)atoi(argv[3 + i]);
  const sha1scope_kernel *kernel = sha1scope_kernel_find(argv[1]);
  if (!kernel || !sha1scope_kernel_supported(kernel)) return 1;
  const unsigned modes = strcmp(argv[2], "plain") == 0 ? SHA1SCOPE_PLAIN : 0;
  const feed_style style = kernel->width > 1 ? FEED_WHOLE : FEED_IN_TURN;
  const feed_order order = {FEED_OWN_CORE, kernel, modes, style, data, lengths, count};
  feed_tally tally;
  mark();
  feed_messages(&order, &memory, &tally);
  mark();
  printf("%llu %llu\n", (unsigned long long)tally.blocks, (unsigned long long)tally.tail_entries);
  return 0;
}
