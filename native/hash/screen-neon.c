/* The screen in the four lanes of NEON. */
#include "recompress.h"

#ifdef SHA1SCOPE_ARM64
#include <arm_neon.h>

#define LANES 4
typedef uint32x4_t vector;

INLINE void load_columns(const uint32_t *const rows[LANES], int at, vector columns[4]) {
  const uint32x4x2_t even = vzipq_u32(vld1q_u32(rows[0] + at), vld1q_u32(rows[2] + at));
  const uint32x4x2_t odd = vzipq_u32(vld1q_u32(rows[1] + at), vld1q_u32(rows[3] + at));
  UNROLLED for (int half = 0; half < 2; half++) {
    columns[2 * half] = vzip1q_u32(even.val[half], odd.val[half]);
    columns[2 * half + 1] = vzip2q_u32(even.val[half], odd.val[half]);
  }
}

INLINE unsigned equal_lanes(vector x, vector y) {
  return vaddvq_u32(vceqq_u32(x, y) & (vector){1, 2, 4, 8});
}

#define SCREEN sha1scope_screen_neon
#define TARGET TARGET_BASELINE
#include "screen-lanes.h"
#endif
