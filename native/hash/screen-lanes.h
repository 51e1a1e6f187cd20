/* A template for the screen that runs one candidate in each lane of a vector.
 *
 * It compares only word a of the chaining values, which is known four steps before the backward
 * run would end.
 *
 * The including file defines:
 *   SCREEN, TARGET            the name to define, and the attribute of its functions
 *   LANES, vector             the width, and a type of that many words
 *   load_columns(rows, at, columns)
 *                             words `at` to `at + 3` of each of LANES rows, one vector a word
 *   equal_lanes(x, y)         a bit for each lane in which they are equal */
#include "recompress.h"

#define FIELD(name) (offsetof(sha1scope_candidate, name) / sizeof(uint32_t))

TARGET NOINLINE static unsigned suspects(const sha1scope_candidate *candidates, size_t count,
                                         bool reduced_round) {
  const uint32_t *rows[LANES];
  UNROLLED for (size_t lane = 0; lane < LANES; lane++) {
    rows[lane] = (const uint32_t *)&candidates[lane < count ? lane : 0];
  }
  vector fields[24], w[80], in[5], out[5];
  UNROLLED for (int at = 0; at < 24; at += 4) load_columns(rows, at, &fields[at]);
  UNROLLED for (int t = 52; t < 68; t++) w[t] = fields[FIELD(window) + WORD_INDEX(t)];
  UNROLLED for (int i = 0; i < 5; i++) {
    in[i] = out[i] = fields[i < 4 ? FIELD(dcba) + 3 - i : FIELD(e)];
  }

  UNROLLED for (int t = MIDDLE; t < 80; t++) {
    if (t >= 68) w[t] = WORD_FROM_EARLIER(w, t);
    STEP_FORWARDS(vector, out, t, w[t] + STEP_CONSTANT(t));
  }
  UNROLLED for (int t = MIDDLE - 1; t >= 4; t--) {
    if (t < 52) w[t] = WORD_FROM_LATER(w, t);
    STEP_BACKWARDS(vector, in, t, w[t] + STEP_CONSTANT(t));
  }

  const vector a_in = ROL(in[4], 2);
  unsigned found = equal_lanes(a_in + out[0], fields[FIELD(chaining_out)]);
  if (reduced_round) {
    load_columns(rows, FIELD(chaining_in) / 4 * 4, fields);
    found |= equal_lanes(a_in, fields[FIELD(chaining_in) % 4]);
  }
  return found & ((1u << count) - 1);
}

const sha1scope_screen SCREEN = {suspects, LANES};
