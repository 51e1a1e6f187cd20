/* Bit planes of one block, in WebAssembly. See templates/planes.h. */
#pragma once

#include "templates/planes.h"
#include "wasm/vector-simd128.h"

#define simd128_ror(x, n) __builtin_rotateright32(x, n)

typedef struct sixteen_words {
  v128_t bottom, top;
} sixteen_words;

INLINE sixteen_words simd128_gather_sixteen(const sha1scope_slot *slot, int t) {
  v128_t mirrored[4], halves[2];
  UNROLLED for (int i = 0; i < 4; i++) mirrored[i] = words4(slot, t + 4 * i);
  if (t == 32) mirrored[0] = wasm_i32x4_shuffle(mirrored[0], words4(slot, 64), 0, 5, 6, 7);
  UNROLLED for (int i = 0; i < 2; i++) {
    halves[i] = wasm_i8x16_shuffle(mirrored[2 * i], mirrored[2 * i + 1], 12, 8, 4, 0, 28, 24, 20,
                                   16, 15, 11, 7, 3, 31, 27, 23, 19);
  }
  return (sixteen_words){wasm_i64x2_shuffle(halves[0], halves[1], 0, 2),
                         wasm_i64x2_shuffle(halves[0], halves[1], 1, 3)};
}

INLINE uint32_t sixteen_bits(const sixteen_words *words, int bit) {
  return wasm_i8x16_bitmask(wasm_i16x8_shl(bit < 8 ? words->bottom : words->top, 7 - bit % 8));
}
