/* What the loops on SHA instructions share. One such instruction runs four steps: a *round*.
 *
 * The 20 rounds of a block form one dependency chain of about 120 cycles, and leave the CPU's other
 * ports idle. Each of loop-overlapped.h, loop-fused.h and loop-two.h is a way to run a prefix in
 * that time. They are written on rounds-shani.h or rounds-armv8.h, which define TARGET_ROUNDS,
 * `rounds_state`, load_chaining, pair_chains, begin_block, four_steps, end_block and
 * store_chaining.
 */
#pragma once

#include "kernel.h"

/* After this many rounds, the schedule has been computed as far as a prefix reads it. */
#define ROUNDS_TO_WORD_67 13
/* How far ahead of the block that is being hashed the loops prefetch. */
#define PREFETCH_BYTES 1024

#define FIRST_ROUNDS(state, count) UNROLLED for (int n = 0; n < (count); n++) four_steps(state, n)

/* Within a prefix: runs steps 4n to 4n + 3 of the block that is being compressed, if there is one.
 * Naming the prefix's latest result makes the compiler leave its work spread among the rounds. */
#define ROUND(n, result)                                          \
  if (rounds) {                                                   \
    __asm__ volatile("" : result, VECTOR_REGISTER(rounds->abcd)); \
    four_steps(rounds, n);                                        \
  }

/* ROUND, with that of a second message which runs half a block behind. */
#define ROUND_OF_TWO(n, result) \
  ROUND(n, result)              \
  four_steps(behind, (n)-10)
