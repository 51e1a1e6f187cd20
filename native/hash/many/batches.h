/* The tail of a wide kernel, which runs a batch behind its prefix.
 *
 * No predictor can guess the tail's branches. A batch later their inputs are long since computed,
 * so a miss is settled quickly, while the vector units still have other work. */
#pragma once

#include "many/lanes.h"

INLINE void open_batches(sha1scope_lanes *lanes, const sha1scope_code *code, unsigned modes) {
  lanes->latest = lanes->batches[0].survivors = 0;
  open_queue(&lanes->queue, code, modes);
}

/* The batch to fill next, for the messages that are in the lanes now. */
INLINE hit_batch *begin_batch(sha1scope_lanes *lanes, size_t width) {
  hit_batch *batch = &lanes->batches[lanes->latest ^= 1];
  memcpy(batch->owners, lanes->in_lane, width * sizeof *batch->owners);
  return batch;
}

/* Runs the tail on the survivors of the batch before the latest. */
void sha1scope_tail_of_earlier_batch(sha1scope_lanes *lanes, size_t width);

/* For the kernel of width 2, when its batch is full: runs the earlier one's tail, and begins the
 * next with the block that is under way. */
hit_batch *sha1scope_turn_batch(sha1scope_lanes *lanes);

/* Runs the last batch's tail and empties the queue, which settles all verdicts and counts. */
INLINE void close_batches(sha1scope_lanes *lanes, size_t width) {
  lanes->latest ^= 1;
  sha1scope_tail_of_earlier_batch(lanes, width);
  close_queue(&lanes->queue);
}

/* The distance between two words of a hit. */
INLINE size_t stride_of(size_t width) { return width == 2 ? 1 : MOST_LANES; }

INLINE uint32_t *hit_in_slot(hit_batch *batch, size_t stride, size_t slot) {
  return stride == 1 ? (uint32_t *)&batch->slots.hits[slot] : &batch->slots.rows[slot];
}

INLINE uint64_t families_in(const uint32_t *hit, size_t stride) {
  uint32_t halves[2];
  UNROLLED for (size_t i = 0; i < 2; i++) memcpy(&halves[i], &hit[(ROW(families) + i) * stride], 4);
  return (uint64_t)halves[1] << 32 | halves[0];
}
