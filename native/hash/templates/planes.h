/* Bit planes of one block, for a bit-sliced prefix. A *plane* is one bit position of 32 schedule
 * words, gathered into one integer: its bit t mod 32 comes from word t, for words 35 to 66.
 * Conditions touch only the bottom and top byte of a word, so those are gathered first.
 *
 * arm/planes-neon.h has its own macros. Each other architecture's planes-*.h defines:
 *   sixteen_words                 the bottom and top bytes of sixteen words
 *   sixteen_bits(words, bit)      their half of a plane
 *   ISA(gather_sixteen)(slot, t)  those of words t to t + 15, with 64 to 66 in place of 32 to 34
 *   ISA(ror)(x, n)                a plane rotated right */
#pragma once

#include "kernel.h"

#define GATHER_BYTES(bytes, slot) \
  const sixteen_words bytes[2] = {ISA(gather_sixteen)(slot, 32), ISA(gather_sixteen)(slot, 48)}
#define LOW_HALF(bytes, bit) sixteen_bits(&bytes[0], bit)
#define HIGH_HALF(bytes, bit) (sixteen_bits(&bytes[1], bit) << 16)
#define ROR(x, n) ISA(ror)(x, n)
