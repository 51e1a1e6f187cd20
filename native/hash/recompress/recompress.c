#include "recompress/recompress.h"

static void read_middle(const sha1scope_candidate *candidate, uint32_t state[5]) {
  for (int i = 0; i < 4; i++) state[i] = candidate->dcba[3 - i];
  state[4] = candidate->e;
}

/* From the state before step `from` to that before step `to`, in either direction. */
static void run_steps(uint32_t state[5], const uint32_t w[80], int from, int to) {
  for (int t = from; t < to; t++) STEP_FORWARDS(uint32_t, state, t, w[t] + STEP_CONSTANT(t));
  for (int t = from - 1; t >= to; t--) STEP_BACKWARDS(uint32_t, state, t, w[t] + STEP_CONSTANT(t));
}

void sha1scope_cross_at_pivot(sha1scope_candidate *candidate) {
  const sha1scope_dv *difference = &sha1scope_dvs[candidate->dv];
  uint32_t own[80], partner[80], state[5];
  for (int t = 52; t < 68; t++) {
    partner[t] = candidate->window[WORD_INDEX(t)];
    own[t] = partner[t] ^ difference->window[WORD_INDEX(t)];
  }
  read_middle(candidate, state);
  run_steps(state, own, MIDDLE, (int)difference->pivot);
  run_steps(state, partner, (int)difference->pivot, MIDDLE);
  for (int i = 0; i < 4; i++) candidate->dcba[3 - i] = state[i];
  candidate->e = state[4];
}

void sha1scope_recompress(const sha1scope_candidate *candidate, bool reduced_round,
                          sha1scope_partner *partner) {
  uint32_t w[80], in[5], out[5];
  for (int t = 52; t < 68; t++) w[t] = candidate->window[WORD_INDEX(t)];
  for (int t = 68; t < 80; t++) w[t] = WORD_FROM_EARLIER(w, t);
  for (int t = 51; t >= 0; t--) w[t] = WORD_FROM_LATER(w, t);

  read_middle(candidate, in);
  read_middle(candidate, out);
  run_steps(in, w, MIDDLE, 0);
  run_steps(out, w, MIDDLE, 80);
  for (int i = 0; i < 5; i++) out[i] += in[i];

  partner->dv = candidate->dv;
  for (int t = 0; t < 16; t++) store_big_endian(partner->block + 4 * t, w[t]);
  memcpy(partner->chaining_in, in, sizeof in);
  memcpy(partner->chaining_out, out, sizeof out);
  partner->attack = memcmp(out, candidate->chaining_out, sizeof out) == 0 ||
                    (reduced_round && memcmp(in, candidate->chaining_in, sizeof in) == 0);
}

unsigned sha1scope_find_attacks(const sha1scope_screen *screen,
                                const sha1scope_candidate *candidates, size_t count,
                                bool reduced_round) {
  unsigned suspects = 0, attacks = 0;
  for (size_t done = 0; done < count; done += screen->lanes) {
    const size_t batch = count - done < screen->lanes ? count - done : screen->lanes;
    suspects |= screen->suspects(candidates + done, batch, reduced_round) << done;
  }
  for (; suspects; suspects &= suspects - 1) {
    sha1scope_partner partner;
    sha1scope_recompress(&candidates[lowest_bit(suspects)], reduced_round, &partner);
    attacks |= (unsigned)partner.attack << lowest_bit(suspects);
  }
  return attacks;
}
