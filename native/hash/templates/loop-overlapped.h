/* A template for a kernel whose prefix runs one block behind the SHA instructions.
 *
 * The prefix's groups load from a slot at any alignment, which stalls until the stores to it have
 * landed. So they are spread between the next block's rounds, and survivors are listed without a
 * branch.
 *
 * The including file defines TARGET, NAMED(part), and the prefix as NAMED(filter)(slot, rounds),
 * which returns a mask of DVs. */

TARGET static uint32_t NAMED(prefix)(const sha1scope_slot *slot) {
  return NAMED(filter)(slot, NULL);
}

TARGET static size_t NAMED(overlapped)(uint32_t chaining[5], const uint8_t *data, uint32_t first,
                                       uint32_t end, sha1scope_slot *ring,
                                       sha1scope_survivor *survivors) {
  size_t count = 0;
  rounds_state next;
  load_chaining(&next, chaining);
  for (uint32_t block = first; block < end; block++) {
    PREFETCH(data + (size_t)block * SHA1SCOPE_BLOCK_BYTES, PREFETCH_BYTES);
    sha1scope_slot *slot = &ring[block % RING_SLOTS];
    store_chaining(&next, slot->chaining_in);
    begin_block(&next, data + (size_t)block * SHA1SCOPE_BLOCK_BYTES, slot, true);
    const uint32_t mask = NAMED(filter)(&ring[(block - 1) % RING_SLOTS], &next);
    end_block(&next);
    survivors[count].block = block - 1;
    survivors[count].mask = mask;
    count += mask != 0;
  }
  store_chaining(&next, chaining);
  return count;
}
