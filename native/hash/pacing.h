/* How to feed sha1scope_update_many from a supply of messages that never runs dry. The reader's
 * hash queue follows this rule, and so does the benchmark that chooses the reader's kernel. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* How many messages to gather for a call: four for each lane of the kernel, but no more than stay
 * in the second-level cache while they wait. */
static inline size_t sha1scope_pieces_per_call(unsigned width) {
  const size_t most = 32;
  return width == 1 ? 1 : 4 * width < most ? 4 * width : most;
}

/* The most bytes of each message to pass in one call. Pieces of like length keep all lanes busy to
 * the end of the call. A lone message has no others to keep in step with. */
static inline size_t sha1scope_piece_bytes(size_t messages) {
  return messages == 1 ? SIZE_MAX : 8 * 1024;
}
