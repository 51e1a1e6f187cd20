/* Four lanes of SSE2. See many/lanes.h for what each function does. */
#pragma once

#include <emmintrin.h>

#include "steps.h"

typedef uint32_t sse2_vector __attribute__((vector_size(16)));

INLINE void sse2_load_columns(const uint8_t *const rows[4], size_t at, sse2_vector columns[4]) {
  __m128 x[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    x[i] = (__m128)_mm_loadu_si128((const __m128i *)(rows[i] + at));
  }
  _MM_TRANSPOSE4_PS(x[0], x[1], x[2], x[3]);
  UNROLLED for (int i = 0; i < 4; i++) columns[i] = (sse2_vector)x[i];
}

INLINE unsigned sse2_equal_lanes(sse2_vector x, sse2_vector y) {
  return (unsigned)_mm_movemask_ps((__m128)(x == y));
}

INLINE sse2_vector sse2_swap_bytes(sse2_vector x) {
  const __m128i halves = _mm_shufflehi_epi16(_mm_shufflelo_epi16((__m128i)x, 0xb1), 0xb1);
  return (sse2_vector)_mm_or_si128(_mm_slli_epi16(halves, 8), _mm_srli_epi16(halves, 8));
}

/* Half of gather_ends, for two lanes. `early` has their bytes of the first two words, interleaved,
 * and `late` those of the last two. Gives the bottoms and tops of one lane, then of the other. */
INLINE __m128 sse2_ends_of_two_lanes(__m128i early, __m128i late) {
  return _mm_shuffle_ps((__m128)_mm_unpacklo_epi16(early, late),
                        (__m128)_mm_unpackhi_epi16(early, late), _MM_SHUFFLE(3, 0, 3, 0));
}

INLINE void sse2_gather_ends(const sse2_vector words[4], sse2_vector *bottoms, sse2_vector *tops) {
  const __m128i w[4] = {(__m128i)words[0], (__m128i)words[1], (__m128i)words[2], (__m128i)words[3]};
  const __m128 low =
      sse2_ends_of_two_lanes(_mm_unpacklo_epi8(w[0], w[1]), _mm_unpacklo_epi8(w[2], w[3]));
  const __m128 high =
      sse2_ends_of_two_lanes(_mm_unpackhi_epi8(w[0], w[1]), _mm_unpackhi_epi8(w[2], w[3]));
  *bottoms = (sse2_vector)_mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
  *tops = (sse2_vector)_mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
}

#define ISA(name) sse2_##name
#define TARGET TARGET_BASELINE
#define FEW_REGISTERS 1
#include "templates/compress-lanes.h"
