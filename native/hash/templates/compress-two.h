/* A template for plain SHA-1 of two messages at once, on SHA instructions. It defines plain_two. */
#include "many/lanes.h"

TARGET_ROUNDS static void plain_two(sha1scope_lanes *lanes, size_t at, size_t blocks) {
  uint32_t chaining[2][5];
  rounds_state states[2];
  UNROLLED for (int lane = 0; lane < 2; lane++) {
    chaining_of_lane(lanes, lane, chaining[lane]);
    load_chaining(&states[lane], chaining[lane]);
  }
  pair_chains(&states[0], &states[1]);
  for (; blocks > 0; blocks--, at += SHA1SCOPE_BLOCK_BYTES) {
    begin_block(&states[0], block_of_lane(lanes, 0, at), NULL, false);
    begin_block(&states[1], block_of_lane(lanes, 1, at), NULL, false);
    UNROLLED for (int n = 0; n < 20; n++) {
      four_steps(&states[0], n);
      four_steps(&states[1], n);
    }
    end_block(&states[0]);
    end_block(&states[1]);
  }
  UNROLLED for (int lane = 0; lane < 2; lane++) {
    store_chaining(&states[lane], chaining[lane]);
    start_lane(lanes, lane, chaining[lane]);
  }
}
