// A block's 20 rounds on the SHA instructions, in the macros of amd64.h or arm64.h. A round is four
// steps. W0 to W3 hold the next sixteen schedule words, and E0 and E1 take turns to hold E.
//
// The rounds form one chain of about 120 cycles, and leave the CPU's other units idle. The prefix
// runs in that time. A loop never branches on its result: every block is written to a slot, which is
// used again if no DV survived.

#include "go_asm.h"
#include "textflag.h"

#define NEXT_W0 NEXT_WORDS(W0, W1, W2, W3)
#define NEXT_W1 NEXT_WORDS(W1, W2, W3, W0)
#define NEXT_W2 NEXT_WORDS(W2, W3, W0, W1)
#define NEXT_W3 NEXT_WORDS(W3, W0, W1, W2)

#define ROUND_0 FIRST(E0, E1, W0); NEXT_W0
#define ROUND_1 CHOOSE(E1, E0, W1); NEXT_W1
#define ROUND_2 CHOOSE(E0, E1, W2); NEXT_W2
#define ROUND_3 CHOOSE(E1, E0, W3); NEXT_W3
#define ROUND_4 CHOOSE(E0, E1, W0); NEXT_W0; KEEP(W0, 0)
#define ROUND_5 PARITY(E1, E0, W1); NEXT_W1; KEEP(W1, 4)
#define ROUND_6 PARITY(E0, E1, W2); NEXT_W2; KEEP(W2, 8)
#define ROUND_7 PARITY(E1, E0, W3); NEXT_W3; KEEP(W3, 12)
#define ROUND_8 PARITY(E0, E1, W0); NEXT_W0; KEEP(W0, 16)
#define ROUND_9 PARITY(E1, E0, W1); NEXT_W1; KEEP(W1, 20)
#define ROUND_10 MAJORITY(E0, E1, W2); NEXT_W2; KEEP(W2, 24)
#define ROUND_11 MAJORITY(E1, E0, W3); NEXT_W3; KEEP(W3, 28)
#define ROUND_12 MAJORITY(E0, E1, W0); NEXT_W0; KEEP(W0, 32)
#define ROUND_13 MAJORITY(E1, E0, W1); NEXT_W1
#define ROUND_14 KEEP(ABCD, const_atEarlier); MAJORITY(E0, E1, W2); NEXT_W2
#define ROUND_15 KEEP(ABCD, const_atState); LAST(E1, E0, W3); NEXT_W3
#define ROUND_16 LAST(E0, E1, W0)
#define ROUND_17 LAST(E1, E0, W1)
#define ROUND_18 LAST(E0, E1, W2)
#define ROUND_19 LAST(E1, E0, W3)

#define ROUNDS_0_TO_10 \
	ROUND_0; ROUND_1; ROUND_2; ROUND_3; ROUND_4; ROUND_5; ROUND_6; ROUND_7; ROUND_8; ROUND_9; ROUND_10
#define FIRST_ROUNDS ROUNDS_0_TO_10; ROUND_11; ROUND_12
#define LAST_ROUNDS ROUND_13; ROUND_14; ROUND_15; ROUND_16; ROUND_17; ROUND_18; ROUND_19

// The two parts of the screen, in which KEEP does nothing. The first starts from words 52 to 67.
// PARTNER turns the block's words of one round into the partner's.
#define MIDDLE_TO_END \
	PARTNER(13, W1); PARTNER(14, W2); PARTNER(15, W3); PARTNER(16, W0); \
	LAST(E1, E0, W3); NEXT_W1; ROUND_16; NEXT_W2; ROUND_17; NEXT_W3; ROUND_18; ROUND_19
#define START_TO_MIDDLE \
	MESSAGE; PARTNER(0, W0); PARTNER(1, W1); PARTNER(2, W2); PARTNER(3, W3); \
	ROUNDS_0_TO_10; MAJORITY(E1, E0, W3); MAJORITY(E0, E1, W0); MAJORITY(E1, E0, W1); MAJORITY(E0, E1, W2)
