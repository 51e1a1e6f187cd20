#include "forge.h"

#include "many/batches.h"

forgery forged;

/* The real code of width 1, of width 2 and of a vector's width. */
static const sha1scope_code *one, *two, *wide;

static bool is_target(const uint8_t *block) { return memcmp(block, forged.block, BLOCK) == 0; }

static void forge(uint32_t *output, size_t stride) {
  for (size_t i = 0; i < 5; i++) output[i * stride] = forged.output[i];
}

static void forging_keep(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot) {
  one->compressor->keep(chaining, block, slot);
  if (is_target(block)) forge(chaining, 1);
}

/* In a ring, a block's output is read from the slot of the block after it. */
static size_t forging_overlapped(uint32_t chaining[5], const uint8_t *data, uint32_t first,
                                 uint32_t end, sha1scope_slot *ring,
                                 sha1scope_survivor *survivors) {
  const size_t count = one->overlapped(chaining, data, first, end, ring, survivors);
  for (uint32_t next = first + 1; next <= end; next++) {
    if (!is_target(data + (next - 1) * BLOCK)) continue;
    forge(next == end ? chaining : ring[next % RING_SLOTS].chaining_in, 1);
  }
  return count;
}

static sha1scope_hit *forging_fused(uint32_t chaining[5], const uint8_t *data, const uint8_t *end,
                                    sha1scope_hit hits[MOST_HITS]) {
  sha1scope_hit *hits_end = one->fused(chaining, data, end, hits);
  for (sha1scope_hit *hit = hits; hit != hits_end; hit++) {
    if (is_target(hit->block)) forge(hit->chaining_out, 1);
  }
  return hits_end;
}

/* Stops the kernel after each batch that holds the target, whose tail has then yet to run. */
static void advance_and_forge(const sha1scope_code *code, sha1scope_lanes *lanes, size_t at,
                              size_t blocks) {
  const size_t width = code->wide->width;
#ifdef SHA1SCOPE_WASM
  const size_t per_batch = 1;
#else
  const size_t per_batch = width == 2 ? MOST_HITS / 2 : MOST_LANES / width;
#endif
  const size_t stride = stride_of(width);
  size_t done = 0;
  for (size_t n = 0; n < blocks * width; n++) {
    const size_t block = n / width, batch_end = (block / per_batch + 1) * per_batch;
    const size_t stop = batch_end < blocks ? batch_end : blocks;
    if (!is_target(block_of_lane(lanes, n % width, at + block * BLOCK))) continue;
    if (done < stop) code->advance(lanes, at + done * BLOCK, stop - done);
    done = stop;
    if (code == (wide ? wide : two)) forged.lanes_seen |= 1u << n % width;
    uint32_t *hit = hit_in_slot(&lanes->batches[lanes->latest], stride, n % (per_batch * width));
    forge(hit + ROW(chaining_out) * stride, stride);
  }
  if (done < blocks) code->advance(lanes, at + done * BLOCK, blocks - done);
}

static void forging_two(sha1scope_lanes *lanes, size_t at, size_t blocks) {
  advance_and_forge(two, lanes, at, blocks);
}

static void forging_wide(sha1scope_lanes *lanes, size_t at, size_t blocks) {
  advance_and_forge(wide, lanes, at, blocks);
}

const sha1scope_kernel *forging_kernel(const sha1scope_kernel *real) {
  static sha1scope_kernel kernel;
  static sha1scope_compressor compressor;
  static sha1scope_code codes[3];
  static const sha1scope_code *const narrower[] = {&codes[1], &codes[2]};
  one = code_for_one(real);
  wide = real->width > 2 ? real->code : NULL;
  two = wide ? wide->narrower[0] : real->code;
  if (!two->wide || !can_run(two)) two = NULL;

  compressor = (sha1scope_compressor){one->compressor->plain, forging_keep};
  codes[2] = *one;
  codes[2].compressor = &compressor;
  if (one->overlapped) codes[2].overlapped = forging_overlapped;
  if (one->fused) codes[2].fused = forging_fused;
  if (two) {
    codes[1] = *two;
    codes[1].advance = forging_two;
    codes[1].narrower = narrower + 1;
  }
  if (wide) {
    codes[0] = *wide;
    codes[0].advance = forging_wide;
    codes[0].narrower = narrower + !two;
  }
  sha1scope_code *own = &codes[wide ? 0 : two ? 1 : 2];
  if (own->wide) {
    /* However short the messages are, they go into the lanes. */
    static sha1scope_wide_compressor eager;
    eager = *own->wide;
    eager.against_portable = (lane_limits){eager.against_portable.busy_lanes, 0, 0};
    eager.against_sha = (lane_limits){eager.against_sha.busy_lanes, 0, 0};
    eager.against_sha_if_fast = eager.against_sha;
    own->wide = &eager;
  }
  kernel = *real;
  kernel.code = own;
  return &kernel;
}

void forge_attack(const sha1scope_ctx *before, const uint8_t block[BLOCK], unsigned dv) {
  sha1scope_report report;
  sha1scope_inspect(NULL, 0, before->chaining, block, &report);
  EXPECT(report.mask >> dv & 1, "the witness of DV %u", dv);
  const sha1scope_partner *partner = report.partners;
  while (partner->dv != dv) partner++;
  memcpy(forged.block, block, BLOCK);
  memcpy(forged.output, partner->chaining_out, sizeof forged.output);
}
