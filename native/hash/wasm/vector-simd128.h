/* The loads and constants of WebAssembly's vector prefixes. A slot is mirrored, so the word that
 * a plan gives to lane 0 lands in the highest lane; LANES4 puts constants in that same order. */
#pragma once

#include <wasm_simd128.h>

#include "kernel.h"

/* Schedule words t to t + 3. */
INLINE v128_t words4(const sha1scope_slot *slot, int t) {
  return wasm_v128_load(&slot->words[WORD_INDEX(t + 3)]);
}
#define LANES4(a, b, c, d) wasm_u32x4_const(d, c, b, a)

INLINE uint32_t or_lanes4(v128_t lanes) {
  const uint64_t halves = wasm_u64x2_extract_lane(lanes, 0) | wasm_u64x2_extract_lane(lanes, 1);
  return (uint32_t)(halves | halves >> 32);
}
