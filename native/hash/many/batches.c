#include "many/batches.h"

INLINE void tail_of_batch(hit_batch *batch, size_t width, size_t stride, candidate_queue *queue) {
  for (uint32_t survivors = batch->survivors; survivors; survivors &= survivors - 1) {
    const unsigned slot = lowest_bit(survivors);
    sha1scope_ctx *ctx = batch->owners[slot & (width - 1)];
    if (!ctx) continue;
    const uint32_t *hit = hit_in_slot(batch, stride, slot);
    const kept_block kept = {hit, hit + ROW(chaining_out) * stride, stride, NULL};
    ctx->tail_entries++;
    try_families(ctx, queue->code, queue, &kept, families_in(hit, stride));
  }
}

/* Not inlined, because that would upset the calling kernel's register allocation. */
NOINLINE void sha1scope_tail_of_earlier_batch(sha1scope_lanes *lanes, size_t width) {
  hit_batch *batch = &lanes->batches[lanes->latest ^ 1];
  if (lanes->queue.modes & SHA1SCOPE_STOP_AFTER_PREFIX) return;
  if (width == 2) { /* Width 2 gets its own inlined copy, so that each stride is a constant. */
    tail_of_batch(batch, 2, stride_of(2), &lanes->queue);
  } else {
    tail_of_batch(batch, width, stride_of(width), &lanes->queue);
  }
}

/* Not inlined, or the copy might use wide registers, which slow the SHA instructions after it. */
NOINLINE hit_batch *sha1scope_turn_batch(sha1scope_lanes *lanes) {
  const hit_batch *full = &lanes->batches[lanes->latest];
  sha1scope_tail_of_earlier_batch(lanes, 2);
  hit_batch *batch = begin_batch(lanes, 2);
  batch->slots.hits[0].slot = full->slots.hits[MOST_HITS].slot;
  return batch;
}
