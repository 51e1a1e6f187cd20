/* The check around a kernel's scan: it fills a pool with hits, and then the tail takes them all. */
#include "candidates.h"
#include "check.h"

INLINE void enter_tail(sha1scope_ctx *ctx, candidate_queue *queue, const sha1scope_hit *hit,
                       const sha1scope_hit *hits_end) {
  const sha1scope_code *code = ctx->kernel->code;
  ctx->tail_entries += (uint64_t)(hits_end - hit);
  for (; hit != hits_end; hit++) {
    uint64_t lanes = hit->lanes;
    do {
      const unsigned dv = sha1scope_lane_dvs[lowest_bit(lanes)];
      try_tail(ctx, queue, code, 0, &hit->slot, hit->block, hit->chaining_out, dv);
    } while (lanes &= lanes - 1);
  }
}

/* Returns whether there was an attack. */
INLINE bool check_all_hits(sha1scope_ctx *ctx, const uint8_t *end, sha1scope_hit hits[MOST_HITS],
                           const sha1scope_hit *hits_end) {
  const sha1scope_code *code = ctx->kernel->code;
  candidate_queue queue;
  open_queue(&queue);
  for (;;) {
    enter_tail(ctx, &queue, hits, hits_end);
    if (hits_end != hits + MOST_HITS) break;
    const uint8_t *rest = hits_end[-1].block + SHA1SCOPE_BLOCK_BYTES;
    if (rest == end) break;
    hits_end = code->scan(ctx->chaining, rest, end, hits);
  }
  return close_queue(ctx, &queue) != NULL;
}

void sha1scope_check_hits(sha1scope_ctx *ctx, const uint8_t *data, size_t blocks,
                          sha1scope_hit hits[MOST_HITS], const sha1scope_hit *hits_end) {
  const checkpoint start = checkpoint_at(ctx, hits[0].slot.chaining_in);
  const bool attacked = check_all_hits(ctx, data + blocks * SHA1SCOPE_BLOCK_BYTES, hits, hits_end);
  if (attacked && (ctx->modes & SHA1SCOPE_SAFE_HASH)) {
    go_back(ctx, &start);
    sha1scope_check_in_chunks(ctx, data, blocks);
  }
}

void sha1scope_check_both(sha1scope_ctx *const ctx[2], sha1scope_track tracks[2], size_t blocks) {
  enum { MOST_BLOCKS = 2 * MOST_HITS };
  sha1scope_hit hits[2][MOST_BLOCKS + 1];
  candidate_queue queues[2];
  for (int i = 0; i < 2; i++) open_queue(&queues[i]);
  for (size_t count; blocks > 0; blocks -= count) {
    count = blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS;
    for (int i = 0; i < 2; i++) tracks[i].hit = hits[i];
    ctx[0]->kernel->code->scan_both(tracks, count);
    for (int i = 0; i < 2; i++) enter_tail(ctx[i], &queues[i], hits[i], tracks[i].hit);
  }
  for (int i = 0; i < 2; i++) close_queue(ctx[i], &queues[i]);
}
