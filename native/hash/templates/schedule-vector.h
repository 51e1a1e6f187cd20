/* A template for compress-portable.h with the message schedule in 128-bit vectors. It works sixteen
 * words ahead of the steps, on units that they leave idle.
 *
 * The including file defines ISA, TARGET, COMPRESSOR, and:
 *   ISA(vector)             a type of four words, with the first in the highest lane
 *   ISA(load_words)(bytes)  four big-endian words
 *   FOLLOWING(x, y, n)      the four words that start n words into x and run on into y */
#include "kernel.h"
#include "steps.h"

typedef struct {
  VECTOR words[20];
  union {
    VECTOR vectors[20];
    uint32_t words[80];
  } with_constant;
} ISA(schedule);

/* Words 4n to 4n + 3. */
TARGET INLINE VECTOR ISA(next_words)(const VECTOR *w, int n) {
  const VECTOR zero = {0};
  if (n >= 8) {
    /* The recurrence applied to itself: W[t] = rol(W[t-6] ^ W[t-16] ^ W[t-28] ^ W[t-32], 2). */
    const VECTOR sum = FOLLOWING(w[n - 2], w[n - 1], 2) ^ w[n - 4] ^ w[n - 7] ^ w[n - 8];
    return ROL(sum, 2);
  }
  /* The last word depends on the first, whose share is therefore added afterwards. */
  const VECTOR sum =
      FOLLOWING(w[n - 1], zero, 1) ^ w[n - 2] ^ FOLLOWING(w[n - 4], w[n - 3], 2) ^ w[n - 4];
  const VECTOR first = FOLLOWING(zero, sum, 1);
  return ROL(sum, 1) ^ ROL(first, 2);
}

TARGET INLINE void ISA(set_words)(ISA(schedule) * s, int n, VECTOR words) {
  s->words[n] = words;
  s->with_constant.vectors[n] = words + STEP_CONSTANT(4 * n);
#ifndef SHA1SCOPE_WASM
  /* Makes the steps load their words from memory. Except under V8, that is faster than extracting
   * them from the vector. */
  SETTLE(s->with_constant.vectors[n]);
#endif
}

TARGET INLINE void ISA(begin_schedule)(ISA(schedule) * s, const uint8_t *block) {
  UNROLLED for (int n = 0; n < 4; n++) ISA(set_words)(s, n, ISA(load_words)(block + 16 * n));
}

TARGET INLINE uint32_t ISA(step_input)(ISA(schedule) * s, int t, sha1scope_slot *slot, bool keep) {
  if (t % 4 == 0 && t < 64) {
    const VECTOR words = ISA(next_words)(s->words, t / 4 + 4);
    ISA(set_words)(s, t / 4 + 4, words);
    if (keep && KEEPS_WORD(t + 16)) __builtin_memcpy(&slot->words[WORD_INDEX(t + 19)], &words, 16);
  }
  return s->with_constant.words[t ^ 3]; /* Each four words are mirrored. */
}

#undef FOLLOWING
#include "templates/compress-portable.h"
