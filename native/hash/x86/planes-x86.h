/* Bit planes of one block on x86-64. See templates/planes.h. */
#pragma once

#include <immintrin.h>

#include "templates/planes.h"

typedef struct sixteen_words {
  __m128i bottom, top;
} sixteen_words;

/* Words t to t + 3, mirrored. */
INLINE __m128i kept_words(const sha1scope_slot *slot, int t) {
  return _mm_load_si128((const __m128i *)&slot->words[WORD_INDEX(t + 3)]);
}

/* A rotation in assembly, or clang joins two half planes with shld, which is slow on AMD. */
#define avx2_ror(x, n)                                           \
  __extension__({                                                \
    uint32_t rotated;                                            \
    __asm__("rorx %2, %1, %0" : "=r"(rotated) : "r"(x), "i"(n)); \
    rotated;                                                     \
  })

TARGET_AVX2 INLINE sixteen_words avx2_gather_sixteen(const sha1scope_slot *slot, int t) {
  const __m128i ends = _mm_setr_epi8(12, 8, 4, 0, 15, 11, 7, 3, 0, 0, 0, 0, 0, 0, 0, 0);
  __m128i first = kept_words(slot, t);
  if (t == 32) first = _mm_blend_epi32(kept_words(slot, 64), first, 1);
  const __m128i early = _mm_unpacklo_epi32(_mm_shuffle_epi8(first, ends),
                                           _mm_shuffle_epi8(kept_words(slot, t + 4), ends));
  const __m128i late = _mm_unpacklo_epi32(_mm_shuffle_epi8(kept_words(slot, t + 8), ends),
                                          _mm_shuffle_epi8(kept_words(slot, t + 12), ends));
  return (sixteen_words){_mm_unpacklo_epi64(early, late), _mm_unpackhi_epi64(early, late)};
}

INLINE uint32_t sixteen_bits(const sixteen_words *words, int bit) {
  const __m128i bytes = bit < 8 ? words->bottom : words->top;
  return (uint32_t)_mm_movemask_epi8(_mm_slli_epi16(bytes, 7 - bit % 8));
}

#ifndef SHA1SCOPE_MINIMAL
/* The same with SSE2 alone, for the lone messages of the kernel with four lanes. */
#define sse2_ror(x, n) ((x) >> (n) | (x) << (32 - (n)))

INLINE __m128i pack_bytes(const __m128i words[4]) {
  return _mm_packus_epi16(_mm_packs_epi32(words[0], words[1]), _mm_packs_epi32(words[2], words[3]));
}

INLINE sixteen_words sse2_gather_sixteen(const sha1scope_slot *slot, int t) {
  __m128i bottom[4], top[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    __m128 mirrored = (__m128)kept_words(slot, t + 4 * i);
    if (t + 4 * i == 32) mirrored = _mm_move_ss((__m128)kept_words(slot, 64), mirrored);
    const __m128i words = _mm_shuffle_epi32((__m128i)mirrored, 0x1b);
    bottom[i] = _mm_and_si128(words, _mm_set1_epi32(0xff));
    top[i] = _mm_srli_epi32(words, 24);
  }
  return (sixteen_words){pack_bytes(bottom), pack_bytes(top)};
}
#endif /* SHA1SCOPE_MINIMAL */
