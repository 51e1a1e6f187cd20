/* The block loops for compression on SHA instructions.
 *
 * Those instructions form one dependency chain of about 120 cycles a block, and leave the other
 * ports idle. Each loop here is a way to run a prefix in that shadow.
 *
 * The including header defines `rounds_state`, and the functions load_chaining, begin_block,
 * four_steps, end_block and store_chaining on it. */
#ifndef SHA1SCOPE_LOOPS_H
#define SHA1SCOPE_LOOPS_H

#include "kernel.h"

/* With a filter in it, the loop is too long for the CPU to reach the next blocks' loads early. */
#define PREFETCH_AFTER(block) __builtin_prefetch((const void *)((uintptr_t)(block) + 1024))

#define FIRST_ROUNDS(state, count) UNROLLED for (int n = 0; n < (count); n++) four_steps(state, n)

/* Within a filter: runs steps 4n to 4n + 3 of the block that is being compressed, if there is one.
 * Naming the filter's latest result keeps the compiler from gathering the filter in one place. */
#define ROUND(n, result)                                          \
  if (rounds) {                                                   \
    __asm__ volatile("" : result, VECTOR_REGISTER(rounds->abcd)); \
    four_steps(rounds, n);                                        \
  }

/* Defines NAME_prefix and NAME_overlapped from an inline NAME_filter(slot, rounds).
 *
 * Groups load from the slot at any alignment, which stalls until the stores to it have landed. So
 * the filter runs a block behind, with its groups spread between the next block's rounds, and
 * survivors are queued without a branch. */
#define DEFINE_OVERLAPPED(name, target)                                                      \
  target static uint32_t name##_prefix(const sha1scope_slot *slot) {                         \
    return name##_filter(slot, NULL);                                                        \
  }                                                                                          \
  target static size_t name##_overlapped(uint32_t chaining[5], const uint8_t *data,          \
                                         uint32_t first, uint32_t end, sha1scope_slot *ring, \
                                         sha1scope_survivor *survivors) {                    \
    size_t count = 0;                                                                        \
    rounds_state next;                                                                       \
    load_chaining(&next, chaining);                                                          \
    for (uint32_t block = first; block < end; block++) {                                     \
      PREFETCH_AFTER(data + (size_t)block * SHA1SCOPE_BLOCK_BYTES);                          \
      sha1scope_slot *slot = &ring[block % RING_SLOTS];                                      \
      store_chaining(&next, slot->chaining_in);                                              \
      begin_block(&next, data + (size_t)block * SHA1SCOPE_BLOCK_BYTES, slot, true);          \
      const uint32_t mask = name##_filter(&ring[(block - 1) % RING_SLOTS], &next);           \
      end_block(&next);                                                                      \
      survivors[count].block = block - 1;                                                    \
      survivors[count].mask = mask;                                                          \
      count += mask != 0;                                                                    \
    }                                                                                        \
    store_chaining(&next, chaining);                                                         \
    return count;                                                                            \
  }

/* Defines NAME_prefix and NAME_scan from an inline NAME_filter(slot, rounds) that returns lanes.
 *
 * This filter works from registers, so it can run between the block's own last seven rounds, once
 * the schedule has reached word 67. Nothing is left over when a message ends, which is what makes
 * short ones fast. Every block is written as a hit, and one that is none is overwritten. */
#define DEFINE_SCAN(name, target)                                                               \
  target static uint32_t name##_prefix(const sha1scope_slot *slot) {                            \
    return dvs_in_lanes(name##_filter(slot, NULL));                                             \
  }                                                                                             \
  target static sha1scope_hit *name##_scan(uint32_t chaining[5], const uint8_t *block,          \
                                           const uint8_t *end, sha1scope_hit hits[MOST_HITS]) { \
    sha1scope_hit *restrict hit = hits;                                                         \
    rounds_state state;                                                                         \
    load_chaining(&state, chaining);                                                            \
    __builtin_memcpy(hits->slot.chaining_in, chaining, 20);                                     \
    do {                                                                                        \
      hit->block = block;                                                                       \
      PREFETCH_AFTER(block);                                                                    \
      begin_block(&state, block, &hit->slot, true);                                             \
      FIRST_ROUNDS(&state, 13);                                                                 \
      const uint64_t lanes = name##_filter(&hit->slot, &state);                                 \
      end_block(&state);                                                                        \
      store_chaining(&state, hit->chaining_out);                                                \
      hit->lanes = lanes;                                                                       \
      hit += lanes != 0;                                                                        \
      block += SHA1SCOPE_BLOCK_BYTES;                                                           \
    } while (block != end && hit != hits + MOST_HITS);                                          \
    store_chaining(&state, chaining);                                                           \
    return hit;                                                                                 \
  }

/* Defines the compressor: the same rounds with no filter. */
#define DEFINE_COMPRESSOR(name, target)                                                       \
  target static void plain(uint32_t chaining[5], const uint8_t *data, size_t blocks) {        \
    rounds_state state;                                                                       \
    load_chaining(&state, chaining);                                                          \
    for (; blocks > 0; blocks--, data += SHA1SCOPE_BLOCK_BYTES) {                             \
      begin_block(&state, data, NULL, false);                                                 \
      FIRST_ROUNDS(&state, 20);                                                               \
      end_block(&state);                                                                      \
    }                                                                                         \
    store_chaining(&state, chaining);                                                         \
  }                                                                                           \
  target static void keep(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot) { \
    rounds_state state;                                                                       \
    load_chaining(&state, chaining);                                                          \
    store_chaining(&state, slot->chaining_in);                                                \
    begin_block(&state, block, slot, true);                                                   \
    FIRST_ROUNDS(&state, 20);                                                                 \
    end_block(&state);                                                                        \
    store_chaining(&state, chaining);                                                         \
  }                                                                                           \
  const sha1scope_compressor name = {plain, keep}

#endif
