/* A template for SHA-1 whose steps run on the integer units.
 *
 * The including file defines ISA, TARGET, COMPRESSOR as the name to define, and under ISA's names:
 *   schedule                             a type that holds the message schedule of one block
 *   begin_schedule(schedule, block)
 *   step_input(schedule, t, slot, keep)  W[t] plus its constant. It is called for each t in order
 *       and may work ahead. If `keep` is set, it also fills the slot's words. */
#include "kernel.h"
#include "steps.h"

TARGET INLINE void ISA(compress)(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot,
                                 bool keep) {
  ISA(schedule) words;
  uint32_t state[5];
  ISA(begin_schedule)(&words, block);
  UNROLLED for (int i = 0; i < 5; i++) {
    state[i] = chaining[i];
    if (keep) slot->chaining_in[i] = state[i];
  }
  UNROLLED for (int t = 0; t < 80; t++) {
    if (keep && KEEPS_STATE(t)) {
      /* The pointer is volatile, or the compiler merges the four stores by slow vector moves. */
      volatile uint32_t *kept = slot->states[STATE_INDEX(t)];
      UNROLLED for (int i = 0; i < 4; i++) kept[3 - i] = state[i];
    }
    const uint32_t wk = ISA(step_input)(&words, t, slot, keep);
    STEP_FORWARDS(uint32_t, state, t, wk);
  }
  volatile uint32_t *out = chaining;
  UNROLLED for (int i = 0; i < 5; i++) out[i] += state[i];
}

TARGET static void ISA(plain)(uint32_t chaining[5], const uint8_t *data, size_t blocks) {
  for (; blocks > 0; blocks--, data += SHA1SCOPE_BLOCK_BYTES)
    ISA(compress)(chaining, data, NULL, false);
}

TARGET static void ISA(keep)(uint32_t chaining[5], const uint8_t *block, sha1scope_slot *slot) {
  ISA(compress)(chaining, block, slot, true);
}

const sha1scope_compressor COMPRESSOR = {ISA(plain), ISA(keep)};

#undef ISA
#undef TARGET
#undef COMPRESSOR
