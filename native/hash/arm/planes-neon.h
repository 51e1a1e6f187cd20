/* Bit planes of one block, with NEON. See templates/planes.h. */
#ifndef SHA1SCOPE_PLANES_NEON_H
#define SHA1SCOPE_PLANES_NEON_H

#include "arm/vector-neon.h"
#include "templates/planes.h"

#define neon_ror(x, n) ((x) >> (n) | (x) << (32 - (n)))

typedef struct sixteen_words {
  uint8x16_t bottom, top;
} sixteen_words;

INLINE sixteen_words neon_gather_sixteen(const sha1scope_slot *slot, int t) {
  const uint8x16_t bottoms = {12, 8, 4, 0, 28, 24, 20, 16, 44, 40, 36, 32, 60, 56, 52, 48};
  uint8x16x4_t mirrored;
  UNROLLED for (int i = 0; i < 4; i++) {
    uint32x4_t words = words4(slot, t + 4 * i);
    if (t + 4 * i == 32) words = vcopyq_laneq_u32(words4(slot, 64), 0, words, 0);
    mirrored.val[i] = (uint8x16_t)words;
  }
  return (sixteen_words){vqtbl4q_u8(mirrored, bottoms), vqtbl4q_u8(mirrored, bottoms + 3)};
}

INLINE uint32_t sixteen_bits(const sixteen_words *words, int bit) {
  const uint8x16_t weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint8x16_t bytes = bit < 8 ? words->bottom : words->top;
  const uint8x16_t set = vtstq_u8(bytes, vdupq_n_u8((uint8_t)(1 << bit % 8))) & weights;
  return vaddvq_u16((uint16x8_t)vzip1q_u8(set, vextq_u8(set, set, 8)));
}

#endif
