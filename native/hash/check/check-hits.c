/* The check of one message by a kernel with a fused loop. That loop runs until it has MOST_HITS
 * hits, which then go through the tail together. */
#include "check/candidates.h"
#include "check/check.h"
#include "check/safe-hash.h"

INLINE void tail_of_hits(sha1scope_ctx *ctx, const sha1scope_code *code, candidate_queue *queue,
                         const sha1scope_hit *hit, const sha1scope_hit *hits_end) {
  ctx->tail_entries += (uint64_t)(hits_end - hit);
  if (ctx->modes & SHA1SCOPE_STOP_AFTER_PREFIX) return;
  for (; hit != hits_end; hit++) {
    const kept_block kept = whole_slot(&hit->slot, hit->block, hit->chaining_out);
    try_families(ctx, code, queue, &kept, hit->families);
  }
}

/* Returns whether there was an attack. */
INLINE bool check_all_hits(sha1scope_ctx *ctx, const sha1scope_code *code, const uint8_t *end,
                           sha1scope_hit hits[MOST_HITS], const sha1scope_hit *hits_end) {
  candidate_queue queue;
  open_queue(&queue, code, ctx->modes);
  for (;;) {
    tail_of_hits(ctx, code, &queue, hits, hits_end);
    if (hits_end != hits + MOST_HITS) break;
    const uint8_t *rest = hits_end[-1].block + SHA1SCOPE_BLOCK_BYTES;
    if (rest == end) break;
    hits_end = code->fused(ctx->chaining, rest, end, hits);
  }
  return close_queue(&queue) != NULL;
}

void sha1scope_check_hits(sha1scope_ctx *ctx, const sha1scope_code *code, const uint8_t *data,
                          size_t blocks, sha1scope_hit hits[MOST_HITS],
                          const sha1scope_hit *hits_end) {
  const undo_point start = undo_point_at(ctx, hits[0].slot.chaining_in);
  const uint8_t *end = data + blocks * SHA1SCOPE_BLOCK_BYTES;
  if (check_all_hits(ctx, code, end, hits, hits_end) && (ctx->modes & SHA1SCOPE_SAFE_HASH)) {
    go_back(ctx, &start);
    sha1scope_check_in_chunks(ctx, code, data, blocks);
  }
}
