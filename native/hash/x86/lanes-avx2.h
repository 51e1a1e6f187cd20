/* Eight lanes of AVX2. See many/lanes.h for what each function does. */
#pragma once

#include <immintrin.h>

#include "steps.h"

typedef uint32_t avx2_vector __attribute__((vector_size(32)));

TARGET_AVX2 INLINE void avx2_load_columns(const uint8_t *const rows[8], size_t at,
                                          avx2_vector columns[4]) {
  __m256i x[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    const __m128i low = _mm_loadu_si128((const __m128i *)(rows[i] + at));
    const __m128i high = _mm_loadu_si128((const __m128i *)(rows[i + 4] + at));
    x[i] = _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
  }
  const __m256i low[2] = {_mm256_unpacklo_epi32(x[0], x[1]), _mm256_unpacklo_epi32(x[2], x[3])};
  const __m256i high[2] = {_mm256_unpackhi_epi32(x[0], x[1]), _mm256_unpackhi_epi32(x[2], x[3])};
  columns[0] = (avx2_vector)_mm256_unpacklo_epi64(low[0], low[1]);
  columns[1] = (avx2_vector)_mm256_unpackhi_epi64(low[0], low[1]);
  columns[2] = (avx2_vector)_mm256_unpacklo_epi64(high[0], high[1]);
  columns[3] = (avx2_vector)_mm256_unpackhi_epi64(high[0], high[1]);
}

TARGET_AVX2 INLINE unsigned avx2_equal_lanes(avx2_vector x, avx2_vector y) {
  return (unsigned)_mm256_movemask_ps((__m256)(x == y));
}

#ifndef SHA1SCOPE_MINIMAL
TARGET_AVX2 INLINE __m256i avx2_shuffle_bytes(avx2_vector x, __m128i order) {
  return _mm256_shuffle_epi8((__m256i)x, _mm256_broadcastsi128_si256(order));
}

TARGET_AVX2 INLINE avx2_vector avx2_swap_bytes(avx2_vector x) {
  return (avx2_vector)avx2_shuffle_bytes(
      x, _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
}

TARGET_AVX2 INLINE void avx2_gather_ends(const avx2_vector words[4], avx2_vector *bottoms,
                                         avx2_vector *tops) {
  const __m128i ends = _mm_setr_epi8(0, 4, 8, 12, 3, 7, 11, 15, 0, 4, 8, 12, 3, 7, 11, 15);
  __m256i pairs[2];
  UNROLLED for (int i = 0; i < 2; i++) {
    pairs[i] = _mm256_unpacklo_epi8(avx2_shuffle_bytes(words[2 * i], ends),
                                    avx2_shuffle_bytes(words[2 * i + 1], ends));
  }
  *bottoms = (avx2_vector)_mm256_unpacklo_epi16(pairs[0], pairs[1]);
  *tops = (avx2_vector)_mm256_unpackhi_epi16(pairs[0], pairs[1]);
}

#define ISA(name) avx2_##name
#define TARGET TARGET_AVX2
#define FEW_REGISTERS 1
#include "templates/compress-lanes.h"
#endif /* SHA1SCOPE_MINIMAL */
