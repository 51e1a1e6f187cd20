/* A template for compression on SHA instructions with no prefix among them.
 *
 * The including file defines COMPRESSOR and TARGET: the name to define, and the attribute of its
 * functions. */

TARGET static void plain_in_rounds(uint32_t chaining[5], const uint8_t *data, size_t blocks) {
  rounds_state state;
  load_chaining(&state, chaining);
  for (; blocks > 0; blocks--, data += SHA1SCOPE_BLOCK_BYTES) {
    begin_block(&state, data, NULL, false);
    FIRST_ROUNDS(&state, 20);
    end_block(&state);
  }
  store_chaining(&state, chaining);
}

TARGET static void keep_in_rounds(uint32_t chaining[5], const uint8_t *block,
                                  sha1scope_slot *slot) {
  rounds_state state;
  load_chaining(&state, chaining);
  store_chaining(&state, slot->chaining_in);
  begin_block(&state, block, slot, true);
  FIRST_ROUNDS(&state, 20);
  end_block(&state);
  store_chaining(&state, chaining);
}

const sha1scope_compressor COMPRESSOR = {plain_in_rounds, keep_in_rounds};

#undef TARGET
#undef COMPRESSOR
