/* SHA-1 on the x86 SHA extensions, four steps at a time. Vectors hold their first word in the
 * highest lane.
 *
 * These instructions have no VEX form, and run up to 60 times slower while the upper half of a YMM
 * register is in use. So all code that is inlined with them must stay 128 bits wide. */
#ifndef SHA1SCOPE_ROUNDS_SHANI_H
#define SHA1SCOPE_ROUNDS_SHANI_H

#include <immintrin.h>

#include "overlap.h"

#define VECTOR_REGISTER "+x"

typedef struct rounds_state {
  __m128i abcd;
  __m128i earlier; /* abcd four steps ago, whose a has since become e */
  __m128i abcd_in, e_in;
  __m128i words[4]; /* the next sixteen schedule words; those of round n are in words[n % 4] */
  sha1scope_slot *slot;
  bool keep;
} rounds_state;

TARGET_SHANI INLINE __m128i mirror(__m128i words) { return _mm_shuffle_epi32(words, 0x1b); }

TARGET_SHANI INLINE __m128i load_message(const uint8_t *bytes) {
  const __m128i reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)bytes), reversed);
}

/* The four schedule words that follow these sixteen. */
TARGET_SHANI INLINE __m128i next_words(__m128i w0, __m128i w1, __m128i w2, __m128i w3) {
  return _mm_sha1msg2_epu32(_mm_xor_si128(_mm_sha1msg1_epu32(w0, w1), w2), w3);
}

/* Steps 4n to 4n + 3. `words` has e added to its first. */
TARGET_SHANI INLINE __m128i run_round(__m128i abcd, __m128i words, int n) {
  return n < 5    ? _mm_sha1rnds4_epu32(abcd, words, 0)
         : n < 10 ? _mm_sha1rnds4_epu32(abcd, words, 1)
         : n < 15 ? _mm_sha1rnds4_epu32(abcd, words, 2)
                  : _mm_sha1rnds4_epu32(abcd, words, 3);
}

TARGET_SHANI INLINE void load_chaining(rounds_state *s, const uint32_t chaining[5]) {
  s->abcd = mirror(_mm_loadu_si128((const __m128i *)chaining));
  s->e_in = _mm_slli_si128(_mm_cvtsi32_si128((int)chaining[4]), 12);
}

TARGET_SHANI INLINE void store_chaining(const rounds_state *s, uint32_t chaining[5]) {
  _mm_storeu_si128((__m128i *)chaining, mirror(s->abcd));
  chaining[4] = (uint32_t)_mm_cvtsi128_si32(mirror(s->e_in));
}

TARGET_SHANI INLINE void begin_block(rounds_state *s, const uint8_t *block, sha1scope_slot *slot,
                                     bool keep) {
  s->slot = slot;
  s->keep = keep;
  s->abcd_in = s->abcd;
  UNROLLED for (int i = 0; i < 4; i++) s->words[i] = load_message(block + 16 * i);
  if (keep) store_chaining(s, slot->chaining_in);
}

TARGET_SHANI INLINE void four_steps(rounds_state *s, int n) {
  __m128i *w = s->words;
  const __m128i with_e =
      n == 0 ? _mm_add_epi32(s->e_in, w[0]) : _mm_sha1nexte_epu32(s->earlier, w[n % 4]);
  if (s->keep && KEEPS_STATE(4 * n)) {
    _mm_store_si128((__m128i *)s->slot->states[STATE_INDEX(4 * n)], s->abcd);
  }
  s->earlier = s->abcd;
  s->abcd = run_round(s->abcd, with_e, n);
  if (n >= 16) return;
  w[n % 4] = next_words(w[n % 4], w[(n + 1) % 4], w[(n + 2) % 4], w[(n + 3) % 4]);
  if (s->keep && KEEPS_WORD(4 * n + 16)) {
    _mm_store_si128((__m128i *)&s->slot->words[WORD_INDEX(4 * n + 19)], w[n % 4]);
  }
}

TARGET_SHANI INLINE void end_block(rounds_state *s) {
  s->abcd = _mm_add_epi32(s->abcd, s->abcd_in);
  s->e_in = _mm_sha1nexte_epu32(s->earlier, s->e_in);
}

#endif
