/* Compression with the schedule in AVX, and the steps helped by BMI's rorx and andn. */
#include "kernel.h"

#ifdef SHA1SCOPE_X64
#include <immintrin.h>

typedef uint32_t vector __attribute__((vector_size(16)));

TARGET_AVX2 INLINE vector load_words(const uint8_t *bytes) {
  const __m128i reversed = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return (vector)_mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)bytes), reversed);
}

#define FOLLOWING(x, y, n) (vector) _mm_alignr_epi8((__m128i)(x), (__m128i)(y), 16 - 4 * (n))

#define COMPRESSOR sha1scope_portable_avx2
#define TARGET TARGET_AVX2
#include "schedule-vector.h"

#include "compress-portable.h"
#endif
