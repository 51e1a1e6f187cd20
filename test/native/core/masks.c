#include "harness.h"
#include "tail.h"

#define BLOCK SHA1SCOPE_BLOCK_BYTES

/* The prefix is compiled a second time into the kernel's loop. Gives that copy's masks. */
static void masks_of_loop(const sha1scope_code *code, const uint8_t *data, uint32_t blocks,
                          uint32_t *masks) {
  uint32_t chaining[5] = {0};
  sha1scope_slot ring[RING_SLOTS];
  sha1scope_survivor survivors[RING_SLOTS];
  sha1scope_hit hits[MOST_HITS];
  memset(masks, 0, blocks * sizeof *masks);
  code->compressor->keep(chaining, data, ring);
  for (uint32_t first = code->scan ? 0 : 1; first < blocks; first += MOST_HITS) {
    const uint32_t end = first + MOST_HITS < blocks ? first + MOST_HITS : blocks;
    if (code->scan) {
      const sha1scope_hit *hits_end =
          code->scan(chaining, data + first * BLOCK, data + end * BLOCK, hits);
      for (const sha1scope_hit *hit = hits; hit != hits_end; hit++) {
        masks[(hit->block - data) / BLOCK] = dvs_in_lanes(hit->lanes);
      }
    } else {
      const size_t count = code->overlapped(chaining, data, first, end, ring, survivors);
      for (size_t i = 0; i < count; i++) masks[survivors[i].block] = survivors[i].mask;
    }
  }
  if (!code->scan) masks[blocks - 1] = code->prefix(&ring[(blocks - 1) % RING_SLOTS]);
}

/* And a third time, into the loop for two messages. The block after each is its neighbour there. */
static void check_masks_of_both(const sha1scope_kernel *kernel, const uint8_t *data,
                                uint32_t blocks, const uint32_t *prefixes) {
  for (uint32_t first = 0; first + 1 < blocks; first += MOST_HITS) {
    const uint32_t count = blocks - 1 - first < MOST_HITS ? blocks - 1 - first : MOST_HITS;
    uint32_t chaining[2][5] = {{0}};
    sha1scope_hit hits[2][MOST_HITS + 1];
    sha1scope_track tracks[2] = {{chaining[0], data + first * BLOCK, hits[0]},
                                 {chaining[1], data + (first + 1) * BLOCK, hits[1]}};
    kernel->code->scan_both(tracks, count);
    for (uint32_t i = 0; i < 2; i++) {
      const sha1scope_hit *hit = hits[i];
      for (uint32_t block = first + i; block < first + i + count; block++) {
        const bool listed = hit != tracks[i].hit && hit->block == data + block * BLOCK;
        const uint32_t mask = listed ? dvs_in_lanes(hit++->lanes) : 0;
        EXPECT(mask == prefixes[block], "%s, block %u", kernel->id, block);
      }
    }
  }
}

/* Checks each block's mask and the whole run's counters. Prints each kernel's tail entries. */
void check_masks(kernel_list kernels, fixture data, fixture expected_masks) {
  const uint32_t blocks = (uint32_t)(data.size / BLOCK),
                 *expected = (const uint32_t *)expected_masks.bytes;
  uint32_t *in_loop = malloc(blocks * sizeof *in_loop);
  for (; *kernels; kernels++) {
    const char *id = (*kernels)->id;
    const sha1scope_code *code = (*kernels)->code;
    const bool has_loop = code->scan || code->overlapped;
    if (has_loop) masks_of_loop(code, data.bytes, blocks, in_loop);
    if (code->scan_both) check_masks_of_both(*kernels, data.bytes, blocks, in_loop);

    uint64_t tail_entries = 0, recompressions = 0;
    for (uint32_t block = 0; block < blocks; block++) {
      uint32_t chaining[5] = {0}, mask = 0;
      sha1scope_slot slot;
      code->compressor->keep(chaining, data.bytes + block * BLOCK, &slot);
      const uint32_t prefix = code->prefix(&slot);
      for (uint32_t rest = prefix; rest; rest &= rest - 1) {
        mask |= (uint32_t)passes_tail(code, &slot, lowest_bit(rest)) << lowest_bit(rest);
      }
      EXPECT(mask == expected[block], "%s, block %u", id, block);
      EXPECT((mask & ~sha1scope_sieve(&slot)) == 0, "the sieve, block %u", block);
      EXPECT(!has_loop || in_loop[block] == prefix, "%s, block %u", id, block);
      tail_entries += prefix != 0;
      recompressions += (uint64_t)__builtin_popcount(mask);
    }

    sha1scope_ctx ctx;
    sha1scope_init(&ctx, *kernels, 0);
    sha1scope_update(&ctx, data.bytes, data.size);
    EXPECT(ctx.tail_entries == tail_entries, "%s", id);
    EXPECT(ctx.recompressions == recompressions && ctx.attacks == 0, "%s", id);
    printf("%s %llu\n", id, (unsigned long long)tail_entries);
  }
  free(in_loop);
}
