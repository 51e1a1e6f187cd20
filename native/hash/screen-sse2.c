/* The screen in the four lanes of SSE2. */
#include "recompress.h"

#ifdef SHA1SCOPE_X64
#include <emmintrin.h>

#define LANES 4
typedef uint32_t vector __attribute__((vector_size(16)));

INLINE void load_columns(const uint32_t *const rows[LANES], int at, vector columns[4]) {
  __m128 x[4];
  UNROLLED for (int i = 0; i < 4; i++) {
    x[i] = (__m128)_mm_load_si128((const __m128i *)(rows[i] + at));
  }
  _MM_TRANSPOSE4_PS(x[0], x[1], x[2], x[3]);
  UNROLLED for (int i = 0; i < 4; i++) columns[i] = (vector)x[i];
}

INLINE unsigned equal_lanes(vector x, vector y) {
  return (unsigned)_mm_movemask_ps((__m128)(x == y));
}

#define SCREEN sha1scope_screen_sse2
#define TARGET TARGET_BASELINE
#include "screen-lanes.h"
#endif
