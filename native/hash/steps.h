/* The steps of SHA-1 (FIPS 180-4), forwards and backwards.
 *
 * These are macros so that they serve words and vectors of words alike. A state is an array of
 * a, b, c, d, e. In an unrolled loop `t` is a constant and the moves within a state cost nothing.
 */
#pragma once

#include "compiler.h"

/* The bitwise operations, in plain C. AVX-512 has an instruction for each, so its code redefines
 * BITWISE around the templates that it includes. */
#define BITWISE(name) C_##name
#define C_ROL(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
#define C_CHOOSE(x, y, z) ((z) ^ ((x) & ((y) ^ (z))))
#define C_PARITY(x, y, z) ((x) ^ ((y) ^ (z)))
#define C_MAJORITY(x, y, z) (((y) & (z)) ^ ((x) & ((y) ^ (z))))
#define ROL(x, n) BITWISE(ROL)(x, n)
#define CHOOSE(x, y, z) BITWISE(CHOOSE)(x, y, z)
#define PARITY(x, y, z) BITWISE(PARITY)(x, y, z)
#define MAJORITY(x, y, z) BITWISE(MAJORITY)(x, y, z)

#define STEP_CONSTANT(t) \
  ((t) < 20 ? 0x5a827999u : (t) < 40 ? 0x6ed9eba1u : (t) < 60 ? 0x8f1bbcdcu : 0xca62c1d6u)

#define STEP_FUNCTION(t, b, c, d) \
  ((t) < 20 ? CHOOSE(b, c, d) : (t) >= 40 && (t) < 60 ? MAJORITY(b, c, d) : PARITY(b, c, d))

/* Word t of a schedule from the words before it, and from the words after it. */
#define WORD_FROM_EARLIER(w, t) ROL(PARITY((w)[(t)-16] ^ (w)[(t)-14], (w)[(t)-8], (w)[(t)-3]), 1)
#define WORD_FROM_LATER(w, t) \
  (PARITY(ROL((w)[(t) + 16], 31), (w)[(t) + 13], (w)[(t) + 8]) ^ (w)[(t) + 2])

/* Fixes the order in which vectors are computed. For plain words, compilers choose it well. */
#define IN_ORDER(value) \
  if (sizeof(value) > sizeof(uint32_t)) READY(value)

/* Runs step t. `wk` is its schedule word plus its constant. The word that the last step made comes
 * last in the sum, so that the rest need not wait for it. */
#define STEP_FORWARDS(type, s, t, wk)                                   \
  do {                                                                  \
    type earliest = s[4] + (wk), c = ROL(s[1], 30);                     \
    IN_ORDER(earliest);                                                 \
    IN_ORDER(c); /* After that, the step's function may overwrite b. */ \
    IN_ORDER(s[1]);                                                     \
    type early = earliest + STEP_FUNCTION(t, s[1], s[2], s[3]);         \
    IN_ORDER(early);                                                    \
    s[4] = s[3];                                                        \
    s[3] = s[2];                                                        \
    s[2] = c;                                                           \
    s[1] = s[0];                                                        \
    s[0] = early + ROL(s[1], 5);                                        \
  } while (0)

/* Undoes step t. Here the word that the last step made is d, so it comes last in the function. */
#define STEP_BACKWARDS(type, s, t, wk)                                                         \
  do {                                                                                         \
    type early = s[0] - (wk)-ROL(s[1], 5);                                                     \
    IN_ORDER(early);                                                                           \
    s[0] = s[1];                                                                               \
    s[1] = ROL(s[2], 2);                                                                       \
    s[2] = s[3];                                                                               \
    s[3] = s[4];                                                                               \
    s[4] = early - ((t) < 20 ? CHOOSE(s[1], s[2], s[3]) : STEP_FUNCTION(t, s[3], s[1], s[2])); \
  } while (0)

INLINE uint32_t load_big_endian(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

INLINE void store_big_endian(uint8_t *bytes, uint32_t word) {
#if defined(SHA1SCOPE_X64) || defined(SHA1SCOPE_ARM64) || defined(SHA1SCOPE_WASM)
  word = __builtin_bswap32(word);
  __builtin_memcpy(bytes, &word, sizeof word);
#else
  for (int i = 0; i < 4; i++) bytes[i] = (uint8_t)(word >> (24 - 8 * i));
#endif
}
