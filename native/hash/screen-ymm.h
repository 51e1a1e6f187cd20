/* The eight lanes of a YMM register, for screen-lanes.h. The including file defines TARGET.
 *
 * The screen is never inlined and ends in vzeroupper, so the SHA instructions that follow it find
 * the upper halves clean. */
#include <immintrin.h>

#include "recompress.h"

#define LANES 8
typedef uint32_t vector __attribute__((vector_size(32)));

TARGET INLINE void load_columns(const uint32_t *const rows[LANES], int at, vector columns[4]) {
  __m256i x[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    const __m128i low = _mm_load_si128((const __m128i *)(rows[i] + at));
    const __m128i high = _mm_load_si128((const __m128i *)(rows[i + 4] + at));
    x[i] = _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
  }
  const __m256i low01 = _mm256_unpacklo_epi32(x[0], x[1]),
                low23 = _mm256_unpacklo_epi32(x[2], x[3]);
  const __m256i high01 = _mm256_unpackhi_epi32(x[0], x[1]),
                high23 = _mm256_unpackhi_epi32(x[2], x[3]);
  columns[0] = (vector)_mm256_unpacklo_epi64(low01, low23);
  columns[1] = (vector)_mm256_unpackhi_epi64(low01, low23);
  columns[2] = (vector)_mm256_unpacklo_epi64(high01, high23);
  columns[3] = (vector)_mm256_unpackhi_epi64(high01, high23);
}

TARGET INLINE unsigned equal_lanes(vector x, vector y) {
  return (unsigned)_mm256_movemask_ps((__m256)(x == y));
}
