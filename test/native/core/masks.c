#include "check/tail.h"
#include "harness.h"
#include "many/batches.h"

/* The prefix is compiled a second time into the kernel's loop. Gives that copy's masks. */
static void masks_of_loop(const sha1scope_code *code, const uint8_t *data, uint32_t blocks,
                          uint32_t *masks) {
  uint32_t chaining[5] = {0};
  sha1scope_slot ring[RING_SLOTS];
  sha1scope_survivor survivors[RING_SLOTS];
  sha1scope_hit hits[MOST_HITS];
  memset(masks, 0, blocks * sizeof *masks);
  code->compressor->keep(chaining, data, ring);
  for (uint32_t first = code->fused ? 0 : 1; first < blocks; first += MOST_HITS) {
    const uint32_t end = first + MOST_HITS < blocks ? first + MOST_HITS : blocks;
    if (code->fused) {
      const sha1scope_hit *hits_end =
          code->fused(chaining, data + first * BLOCK, data + end * BLOCK, hits);
      for (const sha1scope_hit *hit = hits; hit != hits_end; hit++) {
        masks[(hit->block - data) / BLOCK] = dvs_in_families(hit->families);
      }
    } else {
      const size_t count = code->overlapped(chaining, data, first, end, ring, survivors);
      for (size_t i = 0; i < count; i++) masks[survivors[i].block] = survivors[i].mask;
    }
  }
  if (!code->fused) masks[blocks - 1] = code->prefix(&ring[(blocks - 1) % RING_SLOTS]);
}

/* A wide kernel's prefix, with every block in every lane. */
static void check_masks_of_lanes(const sha1scope_kernel *kernel, const uint8_t *data,
                                 uint32_t blocks, const uint32_t *prefixes) {
  static sha1scope_lanes lanes;
  const size_t width = kernel->width, stride = stride_of(width);
  open_batches(&lanes, kernel->code, SHA1SCOPE_STOP_AFTER_PREFIX);
  for (size_t first = 0; first < blocks; first++) {
    for (size_t lane = 0; lane < width; lane++)
      lanes.origins[lane] = (uintptr_t)(data + (first + lane) % blocks * BLOCK);
    kernel->code->advance(&lanes, 0, 1);
    hit_batch *batch = &lanes.batches[lanes.latest];
    for (size_t lane = 0; lane < width; lane++) {
      const size_t block = (first + lane) % blocks;
      const uint64_t families = families_in(hit_in_slot(batch, stride, lane), stride);
      EXPECT(dvs_in_families(families) == prefixes[block] &&
                 (batch->survivors >> lane & 1) == (prefixes[block] != 0),
             "%s, block %zu in lane %zu", kernel->id, block, lane);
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
    const sha1scope_code *code = code_for_one(*kernels);
    const bool has_loop = code->fused || code->overlapped;
    if (has_loop) masks_of_loop(code, data.bytes, blocks, in_loop);

    uint64_t tail_entries = 0, recompressions = 0;
    for (uint32_t block = 0; block < blocks; block++) {
      uint32_t chaining[5] = {0}, mask = 0;
      sha1scope_slot slot;
      code->compressor->keep(chaining, data.bytes + block * BLOCK, &slot);
      const uint32_t prefix = code->prefix(&slot);
      const kept_block kept = whole_slot(&slot, NULL, chaining);
      for (uint32_t rest = prefix; rest; rest &= rest - 1) {
        mask |= (uint32_t)passes_tail(code, &kept, lowest_bit(rest)) << lowest_bit(rest);
      }
      EXPECT(mask == expected[block], "%s, block %u", id, block);
      EXPECT((mask & ~sha1scope_zero_tests(&slot)) == 0, "the zero tests, block %u", block);
      EXPECT(!has_loop || in_loop[block] == prefix, "%s, block %u", id, block);
      in_loop[block] = prefix;
      tail_entries += prefix != 0;
      recompressions += (uint64_t)__builtin_popcount(mask);
    }
    if ((*kernels)->width > 1) check_masks_of_lanes(*kernels, data.bytes, blocks, in_loop);

    sha1scope_ctx ctx;
    sha1scope_init(&ctx, *kernels, 0);
    sha1scope_update(&ctx, data.bytes, data.size);
    EXPECT(ctx.tail_entries == tail_entries, "%s", id);
    EXPECT(ctx.recompressions == recompressions && ctx.attacks == 0, "%s", id);
    printf("%s %llu\n", id, (unsigned long long)tail_entries);
  }
  free(in_loop);
}
