/* A template for a kernel with one message in each lane of a vector.
 *
 * The including file defines ISA, TARGET, NAMED(part), and the prefix as NAMED(filter)(state),
 * which returns the lanes whose block survives. */
#include "many/batches.h"

TARGET static void NAMED(advance)(sha1scope_lanes *lanes, size_t at, size_t blocks) {
  ISA(lanes_state) state;
  hit_batch *batch = NULL;
  ISA(load_lanes)(&state, lanes, true);
  for (size_t block = 0; block < blocks; block++, at += SHA1SCOPE_BLOCK_BYTES) {
#ifdef SHA1SCOPE_WASM
    const size_t slot = 0; /* V8's code is a tenth slower with several blocks to a batch. */
#else
    const size_t slot = block * LANES % MOST_LANES;
#endif
    if (slot == 0) batch = begin_batch(lanes, LANES);
    ISA(begin_lanes)(&state, at, batch->slots.rows + slot);
    /* The tail runs here, where steps are waiting to run and the schedule needs no registers. */
    if (slot == 0) {
#ifdef SHA1SCOPE_WASM
      sha1scope_tail_of_earlier_batch(lanes, LANES);
#else
      /* The state is spilled by hand, or a compiler may keep it in memory for all steps. */
      VECTOR paused[5];
      UNROLLED for (int i = 0; i < 5; i++) paused[i] = state.now[i];
      SETTLE(paused);
      sha1scope_tail_of_earlier_batch(lanes, LANES);
      SETTLE(paused);
      UNROLLED for (int i = 0; i < 5; i++) state.now[i] = paused[i];
      state.constant = EVERY_LANE(STEP_CONSTANT(EARLY_STEPS));
#endif
    }
    const unsigned survivors = NAMED(filter)(&state);
    batch->survivors = slot == 0 ? survivors : batch->survivors | survivors << slot;
    ISA(end_lanes)(&state);
  }
}
