/* Bit planes for bit-sliced filters: one bit position of 32 schedule words, in one integer.
 *
 * Bit t mod 32 of a plane belongs to word t, for words 35 to 66. Conditions touch only the bottom
 * and top byte of a word, so those are gathered first, and pmovmskb takes a plane from them. */
#ifndef SHA1SCOPE_PLANES_H
#define SHA1SCOPE_PLANES_H

#include <immintrin.h>

#include "kernel.h"

/* Written in C, clang merges this with a plane's two halves into shld, which is slow on AMD. */
#define ROR(x, n)                                                \
  __extension__({                                                \
    uint32_t rotated;                                            \
    __asm__("rorx %2, %1, %0" : "=r"(rotated) : "r"(x), "i"(n)); \
    rotated;                                                     \
  })

/* The bottom and top bytes of sixteen words. */
typedef struct sixteen_words {
  __m128i bottom, top;
} sixteen_words;

typedef struct schedule_bytes {
  sixteen_words low;  /* words 64 to 66 and 35 to 47 */
  sixteen_words high; /* words 48 to 63 */
} schedule_bytes;

/* Words t to t + 3, mirrored. */
TARGET_AVX2 INLINE __m128i kept_words(const sha1scope_slot *slot, int t) {
  return _mm_load_si128((const __m128i *)&slot->words[WORD_INDEX(t + 3)]);
}

/* Of `first` and of the twelve words from t on. */
TARGET_AVX2 INLINE sixteen_words gather_sixteen(__m128i first, const sha1scope_slot *slot, int t) {
  const __m128i ends = _mm_setr_epi8(12, 8, 4, 0, 15, 11, 7, 3, 0, 0, 0, 0, 0, 0, 0, 0);
  const __m128i early = _mm_unpacklo_epi32(_mm_shuffle_epi8(first, ends),
                                           _mm_shuffle_epi8(kept_words(slot, t), ends));
  const __m128i late = _mm_unpacklo_epi32(_mm_shuffle_epi8(kept_words(slot, t + 4), ends),
                                          _mm_shuffle_epi8(kept_words(slot, t + 8), ends));
  return (sixteen_words){_mm_unpacklo_epi64(early, late), _mm_unpackhi_epi64(early, late)};
}

TARGET_AVX2 INLINE schedule_bytes gather_bytes(const sha1scope_slot *slot) {
  const __m128i wrapped = _mm_blend_epi32(kept_words(slot, 64), kept_words(slot, 32), 1);
  return (schedule_bytes){gather_sixteen(wrapped, slot, 36),
                          gather_sixteen(kept_words(slot, 48), slot, 52)};
}

TARGET_AVX2 INLINE uint32_t sixteen_bits(const sixteen_words *words, int bit) {
  const __m128i bytes = bit < 8 ? words->bottom : words->top;
  return (uint32_t)_mm_movemask_epi8(_mm_slli_epi16(bytes, 7 - bit % 8));
}

TARGET_AVX2 INLINE uint32_t low_half(const schedule_bytes *bytes, int bit) {
  return sixteen_bits(&bytes->low, bit);
}

TARGET_AVX2 INLINE uint32_t high_half(const schedule_bytes *bytes, int bit) {
  return sixteen_bits(&bytes->high, bit) << 16;
}

#endif
