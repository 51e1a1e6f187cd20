/* The overlapped block loop, for compression on SHA instructions.
 *
 * Those instructions form one dependency chain of about 120 cycles a block, and leave the other
 * ports idle. So a kernel's filter spreads its groups for the previous block between the twenty
 * rounds of this one. By then the previous block's stores have landed, so the filter's unaligned
 * loads do not stall. Survivors are queued without a branch, so the chain never waits for them.
 *
 * The including header defines `rounds_state`, and the functions load_chaining, begin_block,
 * four_steps, end_block and store_chaining on it. */
#ifndef SHA1SCOPE_OVERLAP_H
#define SHA1SCOPE_OVERLAP_H

#include "kernel.h"

/* Within a filter: runs steps 4n to 4n + 3 of the next block, if there is one. The empty asm keeps
 * the compiler from gathering the groups in one place again. */
#define ROUND(n, constraint)                                              \
  if (next) {                                                             \
    __asm__ volatile("" : constraint(dead), VECTOR_REGISTER(next->abcd)); \
    four_steps(next, n);                                                  \
  }
#define SCALAR_REGISTER "+r"

/* Defines NAME_prefix and NAME_overlapped from an inline NAME_filter(slot, next). */
#define DEFINE_OVERLAPPED(name, target)                                                           \
  target static uint32_t name##_prefix(const sha1scope_slot *slot) {                              \
    return name##_filter(slot, NULL);                                                             \
  }                                                                                               \
  target static size_t name##_overlapped(uint32_t chaining[5], const uint8_t *data,               \
                                         uint32_t first, uint32_t end, sha1scope_slot *ring,      \
                                         sha1scope_survivor *survivors) {                         \
    size_t count = 0;                                                                             \
    rounds_state next;                                                                            \
    load_chaining(&next, chaining);                                                               \
    for (uint32_t block = first; block < end; block++) {                                          \
      begin_block(&next, data + (size_t)block * SHA1SCOPE_BLOCK_BYTES, &ring[block % RING_SLOTS], \
                  true);                                                                          \
      const uint32_t mask = name##_filter(&ring[(block - 1) % RING_SLOTS], &next);                \
      end_block(&next);                                                                           \
      survivors[count].block = block - 1;                                                         \
      survivors[count].mask = mask;                                                               \
      count += mask != 0;                                                                         \
    }                                                                                             \
    store_chaining(&next, chaining);                                                              \
    return count;                                                                                 \
  }

/* Defines the compressor: the same rounds with no filter between them. */
#define DEFINE_COMPRESSOR(name, target)                                                       \
  target INLINE void compress(uint32_t chaining[5], const uint8_t *data, size_t blocks,       \
                              sha1scope_slot *slot, bool keep) {                              \
    rounds_state state;                                                                       \
    load_chaining(&state, chaining);                                                          \
    for (; blocks > 0; blocks--, data += SHA1SCOPE_BLOCK_BYTES) {                             \
      begin_block(&state, data, slot, keep);                                                  \
      UNROLLED for (int n = 0; n < 20; n++) four_steps(&state, n);                            \
      end_block(&state);                                                                      \
    }                                                                                         \
    store_chaining(&state, chaining);                                                         \
  }                                                                                           \
  target static void plain(uint32_t chaining[5], const uint8_t *data, size_t blocks) {        \
    compress(chaining, data, blocks, NULL, false);                                            \
  }                                                                                           \
  target static void keep(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot) { \
    compress(chaining, block, 1, slot, true);                                                 \
  }                                                                                           \
  const sha1scope_compressor name = {plain, keep}

#endif
