/* Compression with the schedule in AVX, and the steps helped by BMI's rorx and andn. */
#include "kernel.h"

#ifdef SHA1SCOPE_X64
#include <immintrin.h>

#define ISA(name) portable_avx2_##name
#define COMPRESSOR sha1scope_portable_avx2
#define TARGET TARGET_AVX2

typedef uint32_t VECTOR __attribute__((vector_size(16)));

TARGET_AVX2 INLINE VECTOR ISA(load_words)(const uint8_t *bytes) {
  const __m128i reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return (VECTOR)_mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)bytes), reversed);
}

#define FOLLOWING(x, y, n) (VECTOR) _mm_alignr_epi8((__m128i)(x), (__m128i)(y), 16 - 4 * (n))

#include "templates/schedule-vector.h"
#endif
