/* Four lanes of NEON. See many/lanes.h for what each function does. */
#pragma once

#include "arm/vector-neon.h"
#include "steps.h"

typedef uint32x4_t neon_vector;

INLINE void neon_load_columns(const uint8_t *const rows[4], size_t at, neon_vector columns[4]) {
  neon_vector x[4];
  UNROLLED for (int i = 0; i < 4; i++) x[i] = (neon_vector)vld1q_u8(rows[i] + at);
  const uint32x4x2_t even = vzipq_u32(x[0], x[2]), odd = vzipq_u32(x[1], x[3]);
  UNROLLED for (int half = 0; half < 2; half++) {
    columns[2 * half] = vzip1q_u32(even.val[half], odd.val[half]);
    columns[2 * half + 1] = vzip2q_u32(even.val[half], odd.val[half]);
  }
}

INLINE unsigned neon_equal_lanes(neon_vector x, neon_vector y) {
  return vaddvq_u32(vceqq_u32(x, y) & (neon_vector){1, 2, 4, 8});
}

INLINE neon_vector neon_swap_bytes(neon_vector x) { return (neon_vector)vrev32q_u8((uint8x16_t)x); }

#define ISA(name) neon_##name
#define TARGET TARGET_BASELINE
#include "templates/compress-lanes.h"
