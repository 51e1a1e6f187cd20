/* SHA-1 on the ARMv8 SHA instructions, four steps at a time. Vectors hold their first word in the
 * lowest lane, and are mirrored on their way into a slot. */
#pragma once

#include "arm/vector-neon.h"
#include "steps.h"
#include "templates/rounds.h"

#define TARGET_ROUNDS TARGET_ARMV8

typedef struct rounds_state {
  uint32x4_t abcd, abcd_in;
  uint32_t e, e_in;
  uint32x4_t words[4]; /* the next sixteen schedule words; those of round n are in words[n % 4] */
  sha1scope_slot *slot;
  bool keep, paired;
} rounds_state;

/* The four schedule words that follow these sixteen. */
TARGET_ARMV8 INLINE uint32x4_t next_words(uint32x4_t w0, uint32x4_t w1, uint32x4_t w2,
                                          uint32x4_t w3) {
  return vsha1su1q_u32(vsha1su0q_u32(w0, w1, w2), w3);
}

/* One round, in assembly: around the shifts, compilers would copy abcd. */
#define ROUND_WITH_SHIFTS(function)                                               \
  __asm__ volatile(                                                               \
      "shl %[next].4s, %[abcd].4s, #30\n\t"                                       \
      "sri %[next].4s, %[abcd].4s, #2\n\t" #function " %q[abcd], %s[e], %[wk].4s" \
      : [abcd] "+w"(s->abcd), [next] "=&w"(s->e)                                  \
      : [e] "w"(e), [wk] "w"(wk))

/* Steps 4n to 4n + 3. The next round's e is this one's a, rotated. sha1h does that, but on the
 * single SHA pipe, which is the bottleneck for two messages. So paired messages use shifts. */
TARGET_ARMV8 INLINE void run_round(rounds_state *s, uint32x4_t words, int n) {
  const uint32x4_t wk = vaddq_u32(words, vdupq_n_u32(STEP_CONSTANT(4 * n)));
  const uint32_t e = s->e;
  const bool chooses = n < 5, votes = n >= 10 && n < 15;
  if (!s->paired) {
    s->e = vsha1h_u32(vgetq_lane_u32(s->abcd, 0));
    s->abcd = chooses ? vsha1cq_u32(s->abcd, e, wk)
              : votes ? vsha1mq_u32(s->abcd, e, wk)
                      : vsha1pq_u32(s->abcd, e, wk);
  } else if (chooses) {
    ROUND_WITH_SHIFTS(sha1c);
  } else if (votes) {
    ROUND_WITH_SHIFTS(sha1m);
  } else {
    ROUND_WITH_SHIFTS(sha1p);
  }
}

TARGET_ARMV8 INLINE void load_chaining(rounds_state *s, const uint32_t chaining[5]) {
  s->abcd = vld1q_u32(chaining);
  s->e = chaining[4];
  s->paired = false;
}

INLINE void pair_chains(rounds_state *one, rounds_state *other) {
  one->paired = other->paired = true;
}

TARGET_ARMV8 INLINE void store_chaining(const rounds_state *s, uint32_t chaining[5]) {
  vst1q_u32(chaining, s->abcd);
  chaining[4] = s->e;
}

TARGET_ARMV8 INLINE void begin_block(rounds_state *s, const uint8_t *block, sha1scope_slot *slot,
                                     bool keep) {
  s->slot = slot;
  s->keep = keep;
  s->abcd_in = s->abcd;
  s->e_in = s->e;
  UNROLLED for (int i = 0; i < 4; i++) s->words[i] = load_message(block + 16 * i);
}

TARGET_ARMV8 INLINE void four_steps(rounds_state *s, int n) {
  uint32x4_t *w = s->words;
  if (s->keep && KEEPS_STATE(4 * n)) {
    vst1q_u32(s->slot->states[STATE_INDEX(4 * n)], mirror(s->abcd));
  }
  run_round(s, w[n % 4], n);
  if (n >= 16) return;
  w[n % 4] = next_words(w[n % 4], w[(n + 1) % 4], w[(n + 2) % 4], w[(n + 3) % 4]);
  if (s->keep && KEEPS_WORD(4 * n + 16)) {
    vst1q_u32(&s->slot->words[WORD_INDEX(4 * n + 19)], mirror(w[n % 4]));
  }
}

TARGET_ARMV8 INLINE void end_block(rounds_state *s) {
  s->abcd = vaddq_u32(s->abcd, s->abcd_in);
  s->e += s->e_in;
}
