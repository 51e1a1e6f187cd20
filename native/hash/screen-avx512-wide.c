/* The screen in all sixteen lanes of AVX-512, for long messages. */
#include "compiler.h"

#ifdef SHA1SCOPE_X64
#include <immintrin.h>

#define ROL(x, n) (vector) _mm512_rol_epi32((__m512i)(x), n)
#include "recompress.h"

#define LANES 16
typedef uint32_t vector __attribute__((vector_size(64)));

TARGET_AVX512 INLINE void load_columns(const uint32_t *const rows[LANES], int at,
                                       vector columns[4]) {
  __m512i x[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    x[i] = _mm512_castsi128_si512(_mm_load_si128((const __m128i *)(rows[i] + at)));
    x[i] = _mm512_inserti32x4(x[i], _mm_load_si128((const __m128i *)(rows[i + 4] + at)), 1);
    x[i] = _mm512_inserti32x4(x[i], _mm_load_si128((const __m128i *)(rows[i + 8] + at)), 2);
    x[i] = _mm512_inserti32x4(x[i], _mm_load_si128((const __m128i *)(rows[i + 12] + at)), 3);
  }
  const __m512i low[2] = {_mm512_unpacklo_epi32(x[0], x[1]), _mm512_unpacklo_epi32(x[2], x[3])};
  const __m512i high[2] = {_mm512_unpackhi_epi32(x[0], x[1]), _mm512_unpackhi_epi32(x[2], x[3])};
  columns[0] = (vector)_mm512_unpacklo_epi64(low[0], low[1]);
  columns[1] = (vector)_mm512_unpackhi_epi64(low[0], low[1]);
  columns[2] = (vector)_mm512_unpacklo_epi64(high[0], high[1]);
  columns[3] = (vector)_mm512_unpackhi_epi64(high[0], high[1]);
}

TARGET_AVX512 INLINE unsigned equal_lanes(vector x, vector y) {
  return _mm512_cmpeq_epi32_mask((__m512i)x, (__m512i)y);
}

#define SCREEN sha1scope_screen_avx512_wide
#define TARGET TARGET_AVX512
#include "screen-lanes.h"
#else
#include "recompress.h"
#endif
