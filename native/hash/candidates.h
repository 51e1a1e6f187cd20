/* The way from a DV that survived the prefix to a verdict: through the tail into a queue, which is
 * recompressed whenever it would fill the widest lanes. */
#ifndef SHA1SCOPE_CANDIDATES_H
#define SHA1SCOPE_CANDIDATES_H

#include "recompress.h"
#include "tail.h"

typedef struct candidate_queue {
  size_t count;
  const uint8_t *first_attack, *last_attack;
  sha1scope_candidate waiting[MOST_LANES];
} candidate_queue;

/* Empties the queue, and counts its recompressions and attacks in the context. */
void sha1scope_recompress_queue(sha1scope_ctx *ctx, candidate_queue *queue);

INLINE void open_queue(candidate_queue *queue) {
  queue->count = 0;
  queue->first_attack = queue->last_attack = NULL;
}

/* Returns the first attacked block, or NULL. */
INLINE const uint8_t *close_queue(sha1scope_ctx *ctx, candidate_queue *queue) {
  if (queue->count) sha1scope_recompress_queue(ctx, queue);
  return queue->first_attack;
}

/* Queues a DV if it passes the tail. That is a coin toss, so nothing here branches on it alone. */
INLINE void try_tail(sha1scope_ctx *ctx, candidate_queue *queue, const sha1scope_code *code,
                     unsigned modes, const sha1scope_slot *slot, const uint8_t *block,
                     const uint32_t chaining_out[5], unsigned dv) {
  sha1scope_candidate *candidate = &queue->waiting[queue->count];
  const bool passes = (modes & SHA1SCOPE_NO_FILTER) || passes_tail(code, slot, dv);
  make_candidate(candidate, slot, block, chaining_out, dv);
  if (modes & SHA1SCOPE_REDUCED_ROUND)
    memcpy(candidate->chaining_in, slot->chaining_in, sizeof slot->chaining_in);
  const uint32_t passes_off_middle = (sha1scope_dvs[dv].pivot ^ MIDDLE) & (0u - passes);
  if (passes_off_middle) sha1scope_cross_at_pivot(candidate);
  queue->count += passes;
  if (queue->count == MOST_LANES) sha1scope_recompress_queue(ctx, queue);
}

#endif
