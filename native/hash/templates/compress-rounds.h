/* A template for compression on SHA instructions with no prefix among them. It defines
 * plain_in_rounds and keep_in_rounds. */

TARGET_ROUNDS static void plain_in_rounds(uint32_t chaining[5], const uint8_t *data,
                                          size_t blocks) {
  rounds_state state;
  load_chaining(&state, chaining);
  for (; blocks > 0; blocks--, data += SHA1SCOPE_BLOCK_BYTES) {
    begin_block(&state, data, NULL, false);
    FIRST_ROUNDS(&state, 20);
    end_block(&state);
  }
  store_chaining(&state, chaining);
}

TARGET_ROUNDS static void keep_in_rounds(uint32_t chaining[5], const uint8_t *block,
                                         sha1scope_slot *slot) {
  rounds_state state;
  load_chaining(&state, chaining);
  store_chaining(&state, slot->chaining_in);
  begin_block(&state, block, slot, true);
  FIRST_ROUNDS(&state, 20);
  end_block(&state);
  store_chaining(&state, chaining);
}
