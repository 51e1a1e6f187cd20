/* Sixteen lanes of AVX-512. See many/lanes.h for what each function does. */
#pragma once

#include <immintrin.h>

#include "steps.h"

typedef uint32_t avx512_vector __attribute__((vector_size(64)));

/* The bitwise operations of steps.h as one instruction each, which gcc does not always find. */
#define LOGIC(x, y, z, table) \
  (avx512_vector) _mm512_ternarylogic_epi32((__m512i)(x), (__m512i)(y), (__m512i)(z), table)
#define AVX512_ROL(x, n) (avx512_vector) _mm512_rol_epi32((__m512i)(x), n)
#define AVX512_CHOOSE(x, y, z) LOGIC(x, y, z, 0xca)
#define AVX512_PARITY(x, y, z) LOGIC(x, y, z, 0x96)
#define AVX512_MAJORITY(x, y, z) LOGIC(x, y, z, 0xe8)

/* A 16-by-16 transposition: first of the 128-bit quarters, and then of the words within them. */
TARGET_AVX512 INLINE void avx512_load_columns(const uint8_t *const rows[16], size_t at,
                                              avx512_vector columns[16]) {
  __m512i x[16];
  UNROLLED for (int i = 0; i < 4; i++) {
    __m512i row[4];
    UNROLLED for (int j = 0; j < 4; j++) row[j] = _mm512_loadu_si512(rows[i + 4 * j] + at);
    const __m512i front[2] = {_mm512_shuffle_i32x4(row[0], row[1], 0x44),
                              _mm512_shuffle_i32x4(row[2], row[3], 0x44)};
    const __m512i back[2] = {_mm512_shuffle_i32x4(row[0], row[1], 0xee),
                             _mm512_shuffle_i32x4(row[2], row[3], 0xee)};
    x[i] = _mm512_shuffle_i32x4(front[0], front[1], 0x88);
    x[i + 4] = _mm512_shuffle_i32x4(front[0], front[1], 0xdd);
    x[i + 8] = _mm512_shuffle_i32x4(back[0], back[1], 0x88);
    x[i + 12] = _mm512_shuffle_i32x4(back[0], back[1], 0xdd);
  }
  UNROLLED for (int i = 0; i < 16; i += 4) {
    const __m512i low[2] = {_mm512_unpacklo_epi32(x[i], x[i + 1]),
                            _mm512_unpacklo_epi32(x[i + 2], x[i + 3])};
    const __m512i high[2] = {_mm512_unpackhi_epi32(x[i], x[i + 1]),
                             _mm512_unpackhi_epi32(x[i + 2], x[i + 3])};
    columns[i] = (avx512_vector)_mm512_unpacklo_epi64(low[0], low[1]);
    columns[i + 1] = (avx512_vector)_mm512_unpackhi_epi64(low[0], low[1]);
    columns[i + 2] = (avx512_vector)_mm512_unpacklo_epi64(high[0], high[1]);
    columns[i + 3] = (avx512_vector)_mm512_unpackhi_epi64(high[0], high[1]);
  }
}

TARGET_AVX512 INLINE unsigned avx512_equal_lanes(avx512_vector x, avx512_vector y) {
  return _mm512_cmpeq_epi32_mask((__m512i)x, (__m512i)y);
}

#ifndef SHA1SCOPE_MINIMAL
/* A byte shuffle that orders the bytes of every word as `order` does those of the first. */
#define IN_EACH_WORD(order) \
  _mm512_set4_epi32((order) + 0x0c0c0c0c, (order) + 0x08080808, (order) + 0x04040404, order)

TARGET_AVX512 INLINE avx512_vector avx512_swap_bytes(avx512_vector x) {
  return (avx512_vector)_mm512_shuffle_epi8((__m512i)x, IN_EACH_WORD(0x00010203));
}

/* Replaces the bytes of each word of `into` that `which` has a bit for. */
#define MERGE(into, which, from, order) \
  _mm512_mask_shuffle_epi8(into, 0x1111111111111111ull * (which), from, IN_EACH_WORD(order))

/* A word's middle bytes are free to take the ends of another, so two merges gather all eight ends.
 * Two more sort them. */
TARGET_AVX512 INLINE void avx512_gather_ends(const avx512_vector words[4], avx512_vector *bottoms,
                                             avx512_vector *tops) {
  const __m512i even = MERGE((__m512i)words[0], 0x6, (__m512i)words[2], 0x00000300);
  const __m512i odd = MERGE((__m512i)words[3], 0x6, (__m512i)words[1], 0x00000300);
  *bottoms = (avx512_vector)MERGE(even, 0xa, odd, 0x00010203);
  *tops = (avx512_vector)MERGE(odd, 0x5, even, 0x00010203);
}

#undef BITWISE
#define BITWISE(name) AVX512_##name
#define ISA(name) avx512_##name
#define TARGET TARGET_AVX512
#include "templates/compress-lanes.h"
#undef BITWISE
#define BITWISE(name) C_##name
#endif /* SHA1SCOPE_MINIMAL */
