/* WebAssembly's SIMD128: compression of one message and of four, and the screen. */
#include "recompress/recompress.h"

#ifdef SHA1SCOPE_WASM
#include "wasm/lanes-simd128.h"

#define ISA(name) portable_simd128_##name
#define COMPRESSOR sha1scope_portable_simd128
#define TARGET TARGET_BASELINE

typedef uint32_t VECTOR __attribute__((vector_size(16)));

INLINE VECTOR ISA(load_words)(const uint8_t *bytes) {
  const v128_t x = wasm_v128_load(bytes);
  return (VECTOR)wasm_i8x16_shuffle(x, x, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
}

#define FOLLOWING(x, y, n) __builtin_shufflevector(y, x, 4 - (n), 5 - (n), 6 - (n), 7 - (n))

#include "templates/schedule-vector.h"

#ifndef SHA1SCOPE_MINIMAL
const sha1scope_wide_compressor sha1scope_simd128x4 = {
    .width = 4,
    .against_portable = {.busy_lanes = 3, .overlap = 1024},
    .plain = simd128_plain_lanes,
};
#endif /* SHA1SCOPE_MINIMAL */

#define ISA(name) simd128_##name
#define TARGET TARGET_BASELINE
#define SCREEN(name) name##_simd128
#include "templates/screen-lanes.h"

const sha1scope_screen *sha1scope_choose_wasm(const sha1scope_code *code, size_t count) {
  (void)code;
  return count > 1 ? &sha1scope_screen_simd128 : &sha1scope_screen_scalar;
}
#endif
