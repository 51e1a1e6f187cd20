/* Stands in for lanes-avx512.h, in plain C, so that sixteen lanes can be tested on any CPU. */
#ifndef SHA1SCOPE_LANES_AVX512_H
#define SHA1SCOPE_LANES_AVX512_H

#include <string.h>

#include "steps.h"

#undef VECTOR_REGISTER
#define VECTOR_REGISTER "+m"
typedef uint32_t avx512_vector __attribute__((vector_size(64)));

#define AVX512_ROL C_ROL
#define AVX512_CHOOSE C_CHOOSE
#define AVX512_PARITY C_PARITY
#define AVX512_MAJORITY C_MAJORITY

#define EACH_LANE for (int lane = 0; lane < 16; lane++)

static inline void avx512_load_columns(const uint8_t *const rows[16], size_t at,
                                       avx512_vector columns[16]) {
  for (int i = 0; i < 16; i++)
    EACH_LANE memcpy((uint32_t *)&columns[i] + lane, rows[lane] + at + 4 * i, 4);
}

INLINE unsigned avx512_equal_lanes(avx512_vector x, avx512_vector y) {
  unsigned equal = 0;
  EACH_LANE equal |= (unsigned)(x[lane] == y[lane]) << lane;
  return equal;
}

#ifndef SHA1SCOPE_MINIMAL
INLINE avx512_vector avx512_swap_bytes(avx512_vector x) {
  return x << 24 | (x & 0xff00) << 8 | (x >> 8 & 0xff00) | x >> 24;
}

INLINE void avx512_gather_ends(const avx512_vector words[4], avx512_vector *bottoms,
                               avx512_vector *tops) {
  *bottoms = *tops = (avx512_vector){0};
  for (int i = 0; i < 4; i++) {
    *bottoms |= (words[i] & 0xff) << 8 * i;
    *tops |= words[i] >> 24 << 8 * i;
  }
}

#define ISA(name) avx512_##name
#define TARGET TARGET_AVX512
#include "templates/compress-lanes.h"
#endif /* SHA1SCOPE_MINIMAL */

#endif
