/* The loads and shuffles that all NEON code shares. */
#pragma once

#include <arm_neon.h>

#include "kernel.h"

INLINE uint32x4_t load_message(const uint8_t *bytes) {
  return vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(bytes)));
}

INLINE uint32x4_t mirror(uint32x4_t words) {
  const uint8x16_t order = {12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3};
  return vreinterpretq_u32_u8(vqtbl1q_u8(vreinterpretq_u8_u32(words), order));
}

/* For prefixes: schedule words t to t + 3, and a constant with its lanes in that same order. */
INLINE uint32x4_t words4(const sha1scope_slot *slot, int t) {
  return vld1q_u32(&slot->words[WORD_INDEX(t + 3)]);
}
#define LANES4(a, b, c, d) ((uint32x4_t){d, c, b, a})

/* As byte n of each lane, the lowest and the highest byte of words[n]. */
INLINE void neon_gather_ends(const uint32x4_t words[4], uint32x4_t *bottoms, uint32x4_t *tops) {
  const uint8x16x2_t early = vtrnq_u8((uint8x16_t)words[0], (uint8x16_t)words[1]);
  const uint8x16x2_t late = vtrnq_u8((uint8x16_t)words[2], (uint8x16_t)words[3]);
  *bottoms = (uint32x4_t)vtrn1q_u16((uint16x8_t)early.val[0], (uint16x8_t)late.val[0]);
  *tops = (uint32x4_t)vtrn2q_u16((uint16x8_t)early.val[1], (uint16x8_t)late.val[1]);
}

INLINE uint32_t or_lanes4(uint32x4_t lanes) {
  const uint64_t halves =
      vget_lane_u64(vreinterpret_u64_u32(vorr_u32(vget_low_u32(lanes), vget_high_u32(lanes))), 0);
  return (uint32_t)(halves | halves >> 32);
}
