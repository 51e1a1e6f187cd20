#include "many/check-lanes.h"

/* Runs the tail on the ring's survivors. `stride` is the distance between two words of a hit. */
INLINE void tail_of_ring(lanes_check *check, size_t stride) {
  for (uint64_t survivors = check->survivors; survivors; survivors &= survivors - 1) {
    const unsigned slot = lowest_bit(survivors);
    sha1scope_ctx *ctx = check->in_slot[slot];
    if (!ctx) continue;
    const uint32_t *hit = stride == 1 ? (const uint32_t *)&check->lanes.ring.hits[slot]
                                      : (const uint32_t *)&check->lanes.ring.rows + slot;
    const kept_block kept = {hit, hit + ROW(chaining_out) * stride, stride, NULL};
    uint32_t halves[2];
    UNROLLED for (size_t i = 0; i < 2; i++)
        memcpy(&halves[i], &hit[(ROW(families) + i) * stride], 4);
    ctx->tail_entries++;
    try_families(ctx, check->code, &check->queue, &kept, (uint64_t)halves[1] << 32 | halves[0]);
  }
}

static void empty_ring(lanes_check *check) {
  if (check->queue.modes & SHA1SCOPE_STOP_AFTER_PREFIX) check->survivors = 0;
  if (check->code->wide->width == 2) {
    tail_of_ring(check, 1);
  } else {
    tail_of_ring(check, RING_SLOTS);
  }
  check->filled = check->survivors = 0;
}

/* Notes which message each newly filled slot belongs to. For each block it copies `copied` owners:
 * a constant, so that the copy is inlined, and at least `width`. */
INLINE void note_owners(lanes_check *check, size_t blocks, size_t width, size_t copied) {
  sha1scope_ctx **slot = &check->in_slot[check->filled];
  check->filled += blocks * width;
  for (; blocks > 0; blocks--, slot += width) memcpy(slot, check->in_lane, copied * sizeof *slot);
}

void sha1scope_check_lanes(lanes_check *check, size_t at, size_t blocks) {
  const sha1scope_code *code = check->code;
  const size_t width = code->wide->width;
  if (check->queue.modes & SHA1SCOPE_PLAIN) {
    code->wide->plain(&check->lanes, at, blocks);
    return;
  }
  do {
    const size_t room = (RING_SLOTS - check->filled) >> lowest_bit(width);
    const size_t count = blocks < room ? blocks : room;
    check->survivors |= code->advance(&check->lanes, at, check->filled, count);
    if (width == 2) {
      note_owners(check, count, 2, 2);
    } else {
      note_owners(check, count, width, MOST_LANES);
    }
    if (count == room) empty_ring(check);
    at += count * SHA1SCOPE_BLOCK_BYTES;
    blocks -= count;
  } while (blocks > 0);
}

void sha1scope_close_lanes_check(lanes_check *check) {
  empty_ring(check);
  close_queue(&check->queue);
}
