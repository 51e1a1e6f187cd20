/* A template for the screen that runs one candidate in each lane of a vector. It compares only word
 * a of the chaining values, which is known four steps before the backward run would end.
 *
 * The including file defines ISA, TARGET, and SCREEN(name), which adds the screen's own suffix.
 * The function is never inlined and so ends in vzeroupper: SHA instructions that follow find the
 * registers' upper halves clean. */
#include "recompress/recompress.h"

TARGET NOINLINE static unsigned SCREEN(suspects)(const sha1scope_candidate *candidates,
                                                 size_t count, bool reduced_round) {
  const uint8_t *rows[LANES];
  UNROLLED for (size_t lane = 0; lane < (size_t)LANES; lane++) {
    rows[lane] = (const uint8_t *)&candidates[lane < count ? lane : 0];
  }
  VECTOR fields[32], w[80], in[5], out[5];
  UNROLLED for (int at = 0; at < 32; at += COLUMNS) ISA(load_columns)(rows, 4 * at, &fields[at]);
  UNROLLED for (int t = 52; t < 68; t++) w[t] = fields[FIELD(window) + WORD_INDEX(t)];
  UNROLLED for (int i = 0; i < 5; i++) {
    in[i] = out[i] = fields[i < 4 ? FIELD(dcba) + 3 - i : FIELD(e)];
  }

  UNROLLED for (int t = MIDDLE; t < 80; t++) {
    if (t >= 68) w[t] = WORD_FROM_EARLIER(w, t);
    STEP_FORWARDS(VECTOR, out, t, w[t] + STEP_CONSTANT(t));
  }
  UNROLLED for (int t = MIDDLE - 1; t >= 4; t--) {
    if (t % 8 == 0) BRANCH_TARGET();
    if (t < 52) w[t] = WORD_FROM_LATER(w, t);
    STEP_BACKWARDS(VECTOR, in, t, w[t] + STEP_CONSTANT(t));
  }

  const VECTOR a_in = ROL(in[4], 2);
  unsigned found = ISA(equal_lanes)(a_in + out[0], fields[FIELD(chaining_out)]);
  if (reduced_round) found |= ISA(equal_lanes)(a_in, fields[FIELD(chaining_in)]);
  return found & ((1u << count) - 1);
}

const sha1scope_screen SCREEN(sha1scope_screen) = {SCREEN(suspects), LANES};

#undef ISA
#undef TARGET
#undef SCREEN
