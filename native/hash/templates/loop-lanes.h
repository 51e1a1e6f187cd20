/* A template for a kernel with one message in each lane of a vector.
 *
 * The including file defines ISA, TARGET, NAMED(part), and NAMED(filter)(state), which returns the
 * lanes whose block survives. */

TARGET static uint64_t NAMED(advance)(sha1scope_lanes *lanes, size_t at, size_t slot,
                                      size_t blocks) {
  uint64_t survivors = 0;
  ISA(lanes_state) state;
  ISA(load_lanes)(&state, lanes, true);
  for (; blocks > 0; blocks--, at += SHA1SCOPE_BLOCK_BYTES, slot += LANES) {
    ISA(begin_lanes)(&state, at, &lanes->ring.rows[0][slot]);
    survivors |= (uint64_t)NAMED(filter)(&state) << slot;
    ISA(end_lanes)(&state);
  }
  return survivors;
}
