/* Four lanes of WebAssembly's SIMD128. See many/lanes.h for what each function does. */
#pragma once

#include <wasm_simd128.h>

#include "steps.h"

typedef uint32_t simd128_vector __attribute__((vector_size(16)));

INLINE void simd128_load_columns(const uint8_t *const rows[4], size_t at,
                                 simd128_vector columns[4]) {
  v128_t low[2], high[2];
  UNROLLED for (int i = 0; i < 2; i++) {
    const v128_t x = wasm_v128_load(rows[2 * i] + at), y = wasm_v128_load(rows[2 * i + 1] + at);
    low[i] = wasm_i32x4_shuffle(x, y, 0, 4, 1, 5);
    high[i] = wasm_i32x4_shuffle(x, y, 2, 6, 3, 7);
  }
  columns[0] = (simd128_vector)wasm_i64x2_shuffle(low[0], low[1], 0, 2);
  columns[1] = (simd128_vector)wasm_i64x2_shuffle(low[0], low[1], 1, 3);
  columns[2] = (simd128_vector)wasm_i64x2_shuffle(high[0], high[1], 0, 2);
  columns[3] = (simd128_vector)wasm_i64x2_shuffle(high[0], high[1], 1, 3);
}

INLINE unsigned simd128_equal_lanes(simd128_vector x, simd128_vector y) {
  return wasm_i32x4_bitmask((v128_t)(x == y));
}

#ifndef SHA1SCOPE_MINIMAL
INLINE simd128_vector simd128_swap_bytes(simd128_vector x) {
  return (simd128_vector)wasm_i8x16_shuffle(x, x, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13,
                                            12);
}

/* Half of gather_ends, for two lanes. `early` has their bytes of the first two words, interleaved,
 * and `late` those of the last two. Gives the bottoms and tops of one lane, then of the other. */
INLINE v128_t simd128_ends_of_two_lanes(v128_t early, v128_t late) {
  return wasm_i16x8_shuffle(early, late, 0, 8, 3, 11, 4, 12, 7, 15);
}

INLINE void simd128_gather_ends(const simd128_vector words[4], simd128_vector *bottoms,
                                simd128_vector *tops) {
  v128_t low[2], high[2];
  UNROLLED for (int i = 0; i < 2; i++) {
    const simd128_vector x = words[2 * i], y = words[2 * i + 1];
    low[i] = wasm_i8x16_shuffle(x, y, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
    high[i] =
        wasm_i8x16_shuffle(x, y, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  }
  const v128_t first = simd128_ends_of_two_lanes(low[0], low[1]),
               last = simd128_ends_of_two_lanes(high[0], high[1]);
  *bottoms = (simd128_vector)wasm_i32x4_shuffle(first, last, 0, 2, 4, 6);
  *tops = (simd128_vector)wasm_i32x4_shuffle(first, last, 1, 3, 5, 7);
}

#define ISA(name) simd128_##name
#define TARGET TARGET_BASELINE
#include "templates/compress-lanes.h"
#endif /* SHA1SCOPE_MINIMAL */
