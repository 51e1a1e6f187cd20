/* A template for a kernel of width 2 on the SHA instructions.
 *
 * One message's chain leaves the SHA unit half idle, and a second one fills it. They run half a
 * block apart, so that one's prefix always has the other's schedule to mix with. Each turn ends one
 * message's block and begins the other's; the last turn begins a block that is thrown away.
 * Turns go on from one batch to the next, with the earlier one's tail in between.
 *
 * The including file defines TARGET, NAMED(part), and the prefix as
 * NAMED(filter)(slot, rounds, behind), which returns the DVs as dvs_in_families takes them. */
#include "many/batches.h"

TARGET static void NAMED(advance)(sha1scope_lanes *lanes, size_t at, size_t blocks) {
  uint32_t chaining[2][5];
  rounds_state ahead, behind;
  UNROLLED for (int lane = 0; lane < 2; lane++) chaining_of_lane(lanes, lane, chaining[lane]);
  load_chaining(&ahead, chaining[0]);
  load_chaining(&behind, chaining[1]);
  pair_chains(&ahead, &behind);

  const uint8_t *block = block_of_lane(lanes, 0, at), *next = block_of_lane(lanes, 1, at);
  hit_batch *batch = begin_batch(lanes, 2);
  sha1scope_hit *hit = batch->slots.hits;
  begin_block(&ahead, block, &hit->slot, true);
  FIRST_ROUNDS(&ahead, 10);
  for (size_t left = 2 * blocks;;) {
    const size_t turns = left < MOST_HITS ? left : MOST_HITS;
    uint32_t survivors = 0;
    for (size_t slot = 0; slot < turns; slot++, hit++) {
      PREFETCH(next, PREFETCH_BYTES);
      begin_block(&behind, --left == 0 ? block : next, &hit[1].slot, true);
      UNROLLED for (int n = 10; n < ROUNDS_TO_WORD_67; n++) {
        four_steps(&ahead, n);
        four_steps(&behind, n - 10);
      }
      hit->families = NAMED(filter)(&hit->slot, &ahead, &behind);
      survivors |= (uint32_t)(hit->families != 0) << slot;
      end_block(&ahead);
      store_chaining(&ahead, hit->chaining_out);

      const rounds_state ended = ahead;
      const uint8_t *after = block + SHA1SCOPE_BLOCK_BYTES;
      ahead = behind;
      behind = ended;
      block = next;
      next = after;
    }
    batch->survivors = survivors;
    if (left == 0) break;
    batch = sha1scope_turn_batch(lanes);
    hit = batch->slots.hits;
    ahead.slot = &hit->slot;
  }
  UNROLLED for (int lane = 0; lane < 2; lane++) start_lane(lanes, lane, hit[lane - 2].chaining_out);
  sha1scope_tail_of_earlier_batch(lanes, 2);
}
