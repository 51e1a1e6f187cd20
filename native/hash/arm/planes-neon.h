/* Bit planes of one block, with NEON. templates/planes.h says what they are.
 *
 * NEON has no instruction that gathers a bit of each byte, so this transposes instead. That gives a
 * *quartet* of whole planes at a time, and the compiler drops those that a prefix does not read. */
#pragma once

#include "arm/vector-neon.h"

/* Four bits of each of the 32 words: 0 to 3, 4 to 7, and 28 to 31. Byte n of lane 3 - r has those
 * of word 8n + r in its lower half, and those of word 8n + r + 4 in its upper, modulo 32. */
typedef struct nibbles {
  uint8x16_t low, high, top;
} nibbles;

INLINE nibbles gather_nibbles(const sha1scope_slot *slot) {
  uint32x4_t bottoms[2], tops[2];
  UNROLLED for (int half = 0; half < 2; half++) {
    uint32x4_t words[4];
    UNROLLED for (int n = 0; n < 4; n++) words[n] = words4(slot, 32 + 8 * n + 4 * half);
    /* Words 64 to 66 take the place of 32 to 34. */
    if (half == 0) words[0] = vcopyq_laneq_u32(words4(slot, 64), 0, words[0], 0);
    neon_gather_ends(words, &bottoms[half], &tops[half]);
  }
  const uint8x16_t lower = (uint8x16_t)bottoms[0], upper = (uint8x16_t)bottoms[1];
  return (nibbles){vsliq_n_u8(lower, upper, 4), vsriq_n_u8(upper, lower, 4),
                   vsriq_n_u8((uint8x16_t)tops[1], (uint8x16_t)tops[0], 4)};
}

/* Each nibble of `into`, with one bit taken from `from`. */
INLINE uint8x16_t with_bit(uint8x16_t into, int bit, uint8x16_t from) {
  return vbslq_u8(vdupq_n_u8((uint8_t)(0x11 << bit)), from, into);
}

/* The plane of one bit of the nibbles. The four lanes of a nibble are a 4-by-4 matrix of bits,
 * which two swaps transpose: of squares between the vector's halves, and of bits between
 * neighbouring lanes. */
INLINE uint32_t plane_in_quartet(uint8x16_t quartet, int bit) {
  const uint32x4_t twos = {0xcccccccc, 0xcccccccc, 0x33333333, 0x33333333};
  const uint32x4_t ones = {0xaaaaaaaa, 0x55555555, 0xaaaaaaaa, 0x55555555};
  uint32x4_t x = (uint32x4_t)quartet;
  x = vbslq_u32(twos, x, vshlq_u32(vextq_u32(x, x, 2), (int32x4_t){-2, -2, 2, 2}));
  x = vbslq_u32(ones, x, vshlq_u32(vrev64q_u32(x), (int32x4_t){-1, 1, -1, 1}));
  const uint64_t two =
      bit < 2 ? vgetq_lane_u64((uint64x2_t)x, 1) : vgetq_lane_u64((uint64x2_t)x, 0);
  return (uint32_t)(bit % 2 ? two : two >> 32);
}

/* Bits 4, 29, 6 and 1 share a quartet, since a prefix of a useful budget reads no other. */
INLINE uint32_t whole_plane(const nibbles *from, int bit) {
  if (bit == 4 || bit == 29 || bit == 6 || bit == 1) {
    const uint8x16_t quartet = with_bit(with_bit(from->high, 1, from->top), 3, from->low << 2);
    return plane_in_quartet(quartet, bit == 1 ? 3 : bit % 4);
  }
  if (bit == 0 || bit == 5 || bit == 2 || bit == 7) {
    return plane_in_quartet(vbslq_u8(vdupq_n_u8(0xaa), from->high, from->low), bit % 4);
  }
  return plane_in_quartet(with_bit(from->top, 3, from->low), bit % 4);
}

/* Both halves give the whole plane, since with NEON that costs no more than half of one. */
#define GATHER_BYTES(bytes, slot) const nibbles bytes = gather_nibbles(slot)
#define LOW_HALF(bytes, bit) whole_plane(&bytes, bit)
#define HIGH_HALF(bytes, bit) whole_plane(&bytes, bit)
#define ROR(x, n) ((x) >> (n) | (x) << (32 - (n)))
