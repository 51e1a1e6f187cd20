/* SHA-1 on the x86 SHA extensions, four steps at a time. Vectors hold their first word in the
 * highest lane.
 *
 * These instructions have no VEX form, and run up to 60 times slower while the upper half of a YMM
 * register is in use. So all code that is inlined with them must stay 128 bits wide. */
#pragma once

#include <immintrin.h>

#include "templates/rounds.h"

#define TARGET_ROUNDS TARGET_SHANI

typedef struct rounds_state {
  __m128i abcd;
  __m128i earlier; /* abcd four steps ago, whose a has since become e */
  __m128i abcd_in, e_in;
  __m128i words[4]; /* the next sixteen schedule words; those of round n are in words[n % 4] */
  __m128i older[4]; /* the sixteen before those, likewise */
  sha1scope_slot *slot;
  bool keep, avoids_sha1msg2;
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

/* The words of round n + 4 without sha1msg2, from word 32 on. It is the recurrence applied to
 * itself: W[t] = rol(W[t-6] ^ W[t-16] ^ W[t-28] ^ W[t-32], 2). */
TARGET_SHANI INLINE __m128i next_words_in_vectors(const rounds_state *s, int n) {
  __m128i sum = s->older[n % 4] ^ s->older[(n + 1) % 4] ^ s->words[n % 4];
  READY(sum); /* The latest words come last. */
  sum ^= _mm_alignr_epi8(s->words[(n + 2) % 4], s->words[(n + 3) % 4], 8);
  return _mm_slli_epi32(sum, 2) | _mm_srli_epi32(sum, 30);
}

/* One round, in assembly. It overwrites abcd, which the next round still needs for its e. Left to
 * themselves, compilers make up to three copies for that, some of them on the dependency chain. */
#define SHA1_ROUND(function)                                                                \
  __asm__ volatile("movdqa %[abcd], %[copy]\n\tsha1rnds4 $" #function ", %[words], %[abcd]" \
                   : [abcd] "+x"(s->abcd), [copy] "=&x"(s->earlier)                         \
                   : [words] "x"(with_e))

/* Steps 4n to 4n + 3. */
TARGET_SHANI INLINE void run_round(rounds_state *s, __m128i words, int n) {
  const __m128i with_e =
      n == 0 ? _mm_add_epi32(s->e_in, words) : _mm_sha1nexte_epu32(s->earlier, words);
  if (n < 5) {
    SHA1_ROUND(0);
  } else if (n < 10) {
    SHA1_ROUND(1);
  } else if (n < 15) {
    SHA1_ROUND(2);
  } else {
    SHA1_ROUND(3);
  }
}

/* Volatile, so that the compiler stores now rather than hold a register for later. */
TARGET_SHANI INLINE void keep_vector(uint32_t *at, __m128i words) {
  *(volatile __m128i *)at = words;
}

TARGET_SHANI INLINE void load_chaining(rounds_state *s, const uint32_t chaining[5]) {
  s->abcd = mirror(_mm_loadu_si128((const __m128i *)chaining));
  s->e_in = _mm_slli_si128(_mm_cvtsi32_si128((int)chaining[4]), 12);
  s->avoids_sha1msg2 = false;
}

/* Pairing does nothing on x86, where two messages use the same instructions as one. */
#define pair_chains(one, other) ((void)0)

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
}

TARGET_SHANI INLINE void four_steps(rounds_state *s, int n) {
  __m128i *w = s->words;
  if (s->keep && KEEPS_STATE(4 * n)) keep_vector(s->slot->states[STATE_INDEX(4 * n)], s->abcd);
  run_round(s, w[n % 4], n);
  if (n >= 16) return;
  const __m128i used = w[n % 4];
  w[n % 4] = s->avoids_sha1msg2 && n >= 4
                 ? next_words_in_vectors(s, n)
                 : next_words(used, w[(n + 1) % 4], w[(n + 2) % 4], w[(n + 3) % 4]);
  s->older[n % 4] = used;
  if (s->keep && KEEPS_WORD(4 * n + 16)) {
    keep_vector(&s->slot->words[WORD_INDEX(4 * n + 19)], w[n % 4]);
  }
}

TARGET_SHANI INLINE void end_block(rounds_state *s) {
  s->abcd = _mm_add_epi32(s->abcd, s->abcd_in);
  s->e_in = _mm_sha1nexte_epu32(s->earlier, s->e_in);
}
