/* The general check of one message. Blocks are compressed a chunk at a time, each along with the
 * prefix of the block before it. After each chunk, its survivors go through the tail. */
#include "check/candidates.h"
#include "check/check.h"
#include "check/safe-hash.h"

/* A chunk is one block shorter than the ring, which must also keep the block before it. */
#define CHUNK_BLOCKS (RING_SLOTS - 1)

INLINE bool over_three_bits(uint32_t mask) {
  UNROLLED for (int i = 0; i < 3; i++) mask &= mask - 1;
  return mask != 0;
}

INLINE void tail_of_block(sha1scope_ctx *ctx, candidate_queue *queue, const sha1scope_slot *slot,
                          const uint8_t *block, const uint32_t chaining_out[5], uint32_t mask) {
  ctx->tail_entries++;
  if (ctx->modes & SHA1SCOPE_STOP_AFTER_PREFIX) return;
  /* Padding and zeros leave four or more DVs alive, so a few extra tests thin those out first. */
  if (over_three_bits(mask) && !(ctx->modes & SHA1SCOPE_NO_FILTER))
    mask &= sha1scope_zero_tests(slot);
  const kept_block kept = whole_slot(slot, block, chaining_out);
  for (; mask; mask &= mask - 1)
    try_tail(ctx, queue->code, ctx->modes, queue, &kept, lowest_bit(mask));
}

INLINE uint32_t prefix_mask(const sha1scope_ctx *ctx, const sha1scope_code *code,
                            const sha1scope_slot *slot) {
  return ctx->modes & SHA1SCOPE_NO_FILTER ? UINT32_MAX : code->prefix(slot);
}

/* For kernels without an overlapped loop: the same work, with compression and prefix in turn. */
static size_t run_in_turn(sha1scope_ctx *ctx, const sha1scope_code *code, const uint8_t *data,
                          uint32_t first, uint32_t end, sha1scope_slot *ring,
                          sha1scope_survivor *survivors) {
  size_t count = 0;
  for (uint32_t block = first; block < end; block++) {
    code->compressor->keep(ctx->chaining, data + block * SHA1SCOPE_BLOCK_BYTES,
                           &ring[block % RING_SLOTS]);
    const uint32_t mask = prefix_mask(ctx, code, &ring[(block - 1) % RING_SLOTS]);
    survivors[count] = (sha1scope_survivor){block - 1, mask};
    count += mask != 0;
  }
  return count;
}

/* Hashes and checks from 1 to SPAN_BLOCKS blocks. Returns the first attacked one, or NULL. */
static const uint8_t *check_span(sha1scope_ctx *ctx, const sha1scope_code *code,
                                 const uint8_t *data, uint32_t blocks) {
  const bool overlap = code->overlapped && !(ctx->modes & SHA1SCOPE_NO_FILTER);
  sha1scope_slot ring[RING_SLOTS];
  sha1scope_survivor survivors[CHUNK_BLOCKS];
  candidate_queue queue;
  open_queue(&queue, code, ctx->modes);

  code->compressor->keep(ctx->chaining, data, &ring[0]);
  for (uint32_t first = 1, end; first < blocks; first = end) {
    end = blocks - first > CHUNK_BLOCKS ? first + CHUNK_BLOCKS : blocks;
    const size_t count = overlap
                             ? code->overlapped(ctx->chaining, data, first, end, ring, survivors)
                             : run_in_turn(ctx, code, data, first, end, ring, survivors);
    for (size_t i = 0; i < count; i++) {
      const uint32_t block = survivors[i].block;
      tail_of_block(ctx, &queue, &ring[block % RING_SLOTS], data + block * SHA1SCOPE_BLOCK_BYTES,
                    ring[(block + 1) % RING_SLOTS].chaining_in, survivors[i].mask);
    }
  }

  const uint32_t last = blocks - 1;
  const uint32_t mask = prefix_mask(ctx, code, &ring[last % RING_SLOTS]);
  if (mask) {
    tail_of_block(ctx, &queue, &ring[last % RING_SLOTS], data + last * SHA1SCOPE_BLOCK_BYTES,
                  ctx->chaining, mask);
  }
  return close_queue(&queue);
}

void sha1scope_check_in_chunks(sha1scope_ctx *ctx, const sha1scope_code *code, const uint8_t *data,
                               size_t blocks) {
  while (blocks > 0) {
    const undo_point start = undo_point_at(ctx, ctx->chaining);
    uint32_t span = blocks < SPAN_BLOCKS ? (uint32_t)blocks : SPAN_BLOCKS;
    const uint8_t *attack = check_span(ctx, code, data, span);
    if (attack && (ctx->modes & SHA1SCOPE_SAFE_HASH)) {
      go_back(ctx, &start);
      span = (uint32_t)((attack - data) / SHA1SCOPE_BLOCK_BYTES) + 1;
      check_span(ctx, code, data, span);
      defuse(code, ctx->chaining, attack);
    }
    data += span * SHA1SCOPE_BLOCK_BYTES;
    blocks -= span;
  }
}
