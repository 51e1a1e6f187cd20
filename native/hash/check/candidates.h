/* The queue of candidates. A *candidate* is a block with one DV that has passed both prefix and
 * tail. They wait until there are enough to fill the widest vectors, and are then recompressed
 * together. One queue may hold candidates of many messages. */
#pragma once

#include "check/tail.h"
#include "recompress/recompress.h"

typedef struct candidate_queue {
  const sha1scope_code *code;
  unsigned modes;
  size_t count;
  const uint8_t *first_attack;
  /* The message and output of the latest attacked block, which counts once for all its DVs. */
  const sha1scope_ctx *last_attacked;
  uint32_t last_output[5];
  sha1scope_ctx *owners[MOST_LANES];
  sha1scope_candidate waiting[MOST_LANES];
} candidate_queue;

/* Empties the queue, and counts each recompression and attack in its own message's context. */
void sha1scope_recompress_queue(candidate_queue *queue);

INLINE void open_queue(candidate_queue *queue, const sha1scope_code *code, unsigned modes) {
  queue->code = code;
  queue->modes = modes;
  queue->count = 0;
  queue->first_attack = NULL;
  queue->last_attacked = NULL;
}

/* Recompresses what still waits. Returns the first attacked block, or NULL. */
INLINE const uint8_t *close_queue(candidate_queue *queue) {
  if (queue->count) sha1scope_recompress_queue(queue);
  return queue->first_attack;
}

/* Queues a DV if it passes the tail. No branch predictor can guess that, so the candidate is always
 * written, and only the count depends on the outcome. */
INLINE void try_tail(sha1scope_ctx *ctx, const sha1scope_code *code, unsigned modes,
                     candidate_queue *queue, const kept_block *kept, unsigned dv) {
  sha1scope_candidate *candidate = &queue->waiting[queue->count];
  const bool passes = (modes & SHA1SCOPE_NO_FILTER) || passes_tail(code, kept, dv);
  make_candidate(candidate, kept, dv, modes & SHA1SCOPE_REDUCED_ROUND);
  const uint32_t passes_off_middle = (sha1scope_dvs[dv].pivot ^ MIDDLE) & (0u - passes);
  if (passes_off_middle) sha1scope_cross_at_pivot(candidate);
  queue->owners[queue->count] = ctx;
  queue->count += passes;
  if (queue->count == MOST_LANES) sha1scope_recompress_queue(queue);
}

/* Tries each of the one or more DVs that a bit-sliced prefix left alive. */
INLINE void try_families(sha1scope_ctx *ctx, const sha1scope_code *code, candidate_queue *queue,
                         const kept_block *kept, uint64_t families) {
  do {
    try_tail(ctx, code, 0, queue, kept, sha1scope_family_dvs[lowest_bit(families)]);
  } while (families &= families - 1);
}
