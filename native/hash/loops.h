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

#define SWAP(type, a, b) \
  do {                   \
    type swapped = a;    \
    a = b;               \
    b = swapped;         \
  } while (0)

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

/* ROUND for a filter that may have a second message's block beside it, half a block behind. */
#define ROUND_OF_BOTH(n, result) \
  ROUND(n, result)               \
  if (behind) four_steps(behind, (n)-10)

/* Defines NAME_prefix, NAME_scan and NAME_scan_both from an inline NAME_filter(slot, rounds,
 * behind) that returns lanes.
 *
 * This filter works from registers, so it can run between the block's own last seven rounds, once
 * the schedule has reached word 67. Nothing is left over when a message ends, which is what makes
 * short ones fast. Every block is written as a hit, and one that is none is overwritten. */
#define DEFINE_SCAN(name, target)                                                               \
  target static uint32_t name##_prefix(const sha1scope_slot *slot) {                            \
    return dvs_in_lanes(name##_filter(slot, NULL, NULL));                                       \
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
      const uint64_t lanes = name##_filter(&hit->slot, &state, NULL);                           \
      end_block(&state);                                                                        \
      store_chaining(&state, hit->chaining_out);                                                \
      hit->lanes = lanes;                                                                       \
      hit += lanes != 0;                                                                        \
      block += SHA1SCOPE_BLOCK_BYTES;                                                           \
    } while (block != end && hit != hits + MOST_HITS);                                          \
    store_chaining(&state, chaining);                                                           \
    return hit;                                                                                 \
  }                                                                                             \
  DEFINE_SCAN_BOTH(name, target)

/* One message's chain leaves the SHA unit half idle, and a second one fills it. They run half a
 * block apart, so that one's filter always has the other's schedule to mix with. Each turn ends one
 * message's block and begins the other's; the last one begins a block that is thrown away. */
#define DEFINE_SCAN_BOTH(name, target)                                                       \
  target static void name##_scan_both(sha1scope_track tracks[2], size_t blocks) {            \
    sha1scope_track *front = &tracks[0], *back = &tracks[1];                                 \
    rounds_state ahead, behind;                                                              \
    load_chaining(&ahead, front->chaining);                                                  \
    load_chaining(&behind, back->chaining);                                                  \
    begin_block(&ahead, front->block, &front->hit->slot, true);                              \
    FIRST_ROUNDS(&ahead, 10);                                                                \
    const uint8_t *last_of_first = front->block + (blocks - 1) * SHA1SCOPE_BLOCK_BYTES;      \
    for (size_t turns = 2 * blocks; turns > 0; turns--) {                                    \
      sha1scope_hit *hit = front->hit;                                                       \
      PREFETCH_AFTER(back->block);                                                           \
      begin_block(&behind, turns > 1 ? back->block : last_of_first, &back->hit->slot, true); \
      UNROLLED for (int n = 10; n < 13; n++) {                                               \
        four_steps(&ahead, n);                                                               \
        four_steps(&behind, n - 10);                                                         \
      }                                                                                      \
      const uint64_t lanes = name##_filter(&hit->slot, &ahead, &behind);                     \
      end_block(&ahead);                                                                     \
      store_chaining(&ahead, hit->chaining_out);                                             \
      hit->lanes = lanes;                                                                    \
      hit->block = front->block;                                                             \
      front->block += SHA1SCOPE_BLOCK_BYTES;                                                 \
      front->hit = hit + (lanes != 0);                                                       \
      if (turns <= 2) store_chaining(&ahead, front->chaining);                               \
      SWAP(rounds_state, ahead, behind);                                                     \
      SWAP(sha1scope_track *, front, back);                                                  \
    }                                                                                        \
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
  target static void plain_both(sha1scope_track tracks[2], size_t blocks) {                   \
    rounds_state first, second;                                                               \
    load_chaining(&first, tracks[0].chaining);                                                \
    load_chaining(&second, tracks[1].chaining);                                               \
    for (size_t at = 0; at < blocks * SHA1SCOPE_BLOCK_BYTES; at += SHA1SCOPE_BLOCK_BYTES) {   \
      begin_block(&first, tracks[0].block + at, NULL, false);                                 \
      begin_block(&second, tracks[1].block + at, NULL, false);                                \
      UNROLLED for (int n = 0; n < 20; n++) {                                                 \
        four_steps(&first, n);                                                                \
        four_steps(&second, n);                                                               \
      }                                                                                       \
      end_block(&first);                                                                      \
      end_block(&second);                                                                     \
    }                                                                                         \
    store_chaining(&first, tracks[0].chaining);                                               \
    store_chaining(&second, tracks[1].chaining);                                              \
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
  const sha1scope_compressor name = {plain, keep, plain_both}

#endif
