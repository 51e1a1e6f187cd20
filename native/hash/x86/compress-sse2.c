/* Compression with the schedule in SSE2, for any x86-64 CPU. */
#include "kernel.h"

#ifdef SHA1SCOPE_X64
#include <emmintrin.h>

#define ISA(name) portable_sse2_##name
#define COMPRESSOR sha1scope_portable_sse2
#define TARGET TARGET_BASELINE

typedef uint32_t VECTOR __attribute__((vector_size(16)));

INLINE VECTOR ISA(load_words)(const uint8_t *bytes) {
  __m128i x = _mm_loadu_si128((const __m128i *)bytes);
  x = _mm_or_si128(_mm_slli_epi16(x, 8), _mm_srli_epi16(x, 8));
  return (VECTOR)_mm_shuffle_epi32(_mm_shufflehi_epi16(_mm_shufflelo_epi16(x, 0x1b), 0x1b), 0x4e);
}

#define FOLLOWING(x, y, n)                                          \
  ((n) == 2 ? (VECTOR)_mm_shuffle_pd((__m128d)(y), (__m128d)(x), 1) \
            : (VECTOR)(_mm_slli_si128((__m128i)(x), 4 * (n)) |      \
                       _mm_srli_si128((__m128i)(y), 16 - 4 * (n))))

#include "templates/schedule-vector.h"
#endif
