/* The loads and constants of x86's vector prefixes. A slot is mirrored, so the word that a plan
 * gives to lane 0 lands in the highest lane; LANES4 and LANES8 put constants in that same order. */
#pragma once

#include <immintrin.h>

#include "kernel.h"

/* Schedule words t to t + 3. */
INLINE __m128i words4(const sha1scope_slot *slot, int t) {
  return _mm_loadu_si128((const __m128i *)&slot->words[WORD_INDEX(t + 3)]);
}
#define LANES4(a, b, c, d) _mm_set_epi32((int)(a), (int)(b), (int)(c), (int)(d))

INLINE uint32_t or_lanes4(__m128i lanes) {
  lanes = _mm_or_si128(lanes, _mm_shuffle_epi32(lanes, 0x4e));
  const uint64_t halves = (uint64_t)_mm_cvtsi128_si64(lanes);
  return (uint32_t)(halves | halves >> 32);
}

/* Schedule words t to t + 7. */
TARGET_AVX2 INLINE __m256i words8(const sha1scope_slot *slot, int t) {
  return _mm256_loadu_si256((const __m256i *)&slot->words[WORD_INDEX(t + 7)]);
}
#define LANES8(a, b, c, d, e, f, g, h) \
  _mm256_set_epi32((int)(a), (int)(b), (int)(c), (int)(d), (int)(e), (int)(f), (int)(g), (int)(h))

TARGET_AVX2 INLINE uint32_t or_lanes8(__m256i lanes) {
  return or_lanes4(_mm_or_si128(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1)));
}
