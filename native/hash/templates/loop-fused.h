/* A template for a kernel whose bit-sliced prefix runs among the block's own SHA instructions.
 *
 * That prefix works from registers, so it fits between the last seven rounds, once the schedule has
 * reached word 67. Nothing is left over when a message ends, which is what makes short ones fast.
 * To avoid a branch, every block is written as a hit, and overwritten if no DV survived.
 *
 * The including file defines TARGET, NAMED(part), and the prefix as NAMED(filter)(slot, rounds),
 * which returns the DVs as dvs_in_families takes them. */

TARGET static uint32_t NAMED(prefix)(const sha1scope_slot *slot) {
  return dvs_in_families(NAMED(filter)(slot, NULL));
}

TARGET INLINE sha1scope_hit *NAMED(loop)(rounds_state state, uint32_t chaining[5],
                                         const uint8_t *block, const uint8_t *end,
                                         sha1scope_hit *hits) {
  sha1scope_hit *restrict hit = hits;
  __builtin_memcpy(hits->slot.chaining_in, chaining, sizeof hits->slot.chaining_in);
  do {
    hit->block = block;
    PREFETCH(block, PREFETCH_BYTES);
    begin_block(&state, block, &hit->slot, true);
    FIRST_ROUNDS(&state, ROUNDS_TO_WORD_67);
    const uint64_t families = NAMED(filter)(&hit->slot, &state);
    end_block(&state);
    store_chaining(&state, hit->chaining_out);
    hit->families = families;
    hit += families != 0;
    block += SHA1SCOPE_BLOCK_BYTES;
  } while (block != end && hit != hits + MOST_HITS);
  store_chaining(&state, chaining);
  return hit;
}

#ifndef SHA1SCOPE_X64 /* On x86, fused-x86.h defines this function. */
TARGET static sha1scope_hit *NAMED(fused)(uint32_t chaining[5], const uint8_t *block,
                                          const uint8_t *end, sha1scope_hit hits[MOST_HITS]) {
  rounds_state state;
  load_chaining(&state, chaining);
  return NAMED(loop)(state, chaining, block, end, hits);
}
#endif
