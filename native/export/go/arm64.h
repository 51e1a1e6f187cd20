// The macros of the arm64 kernels. amd64.h has the same ones, and explains them. Here a vector
// holds its first word in the lowest lane.

#include "rounds.h"

#define ABCD V0
#define E0 V1
#define E1 V2
#define W0 V4
#define W1 V5
#define W2 V6
#define W3 V7
#define ABCD_IN V20
#define E_IN V21
#define ZERO V31

#define CHAINING R0
#define BLOCK R1
#define NEXT R2
#define BEHIND R3
#define UNUSED R4
#define END R5
#define FULL R6
#define START R7
#define ALIVE R8
#define CONSTANTS R10 // the kernel's table of lanes

#define KEEP(vector, i) ADD $(4*(i)), NEXT, R9; VST1 [vector.S4], (R9)

#define MESSAGE \
	VLD1.P 64(BLOCK), [W0.B16, W1.B16, W2.B16, W3.B16]; \
	VREV32 W0.B16, W0.B16; VREV32 W1.B16, W1.B16; VREV32 W2.B16, W2.B16; VREV32 W3.B16, W3.B16
#define NEXT_WORDS(w0, w1, w2, w3) SHA1SU0 w2.S4, w1.S4, w0.S4; SHA1SU1 w3.S4, w0.S4

#define SPREAD(word, vector) MOVW $word, R9; VDUP R9, vector.S4
#define STEP_CONSTANTS \
	SPREAD(0x5a827999, V16); SPREAD(0x6ed9eba1, V17); SPREAD(0x8f1bbcdc, V18); SPREAD(0xca62c1d6, V19)

#define STEPS(function, k, e, next, w) VADD k.S4, w.S4, V3.S4; SHA1H ABCD, next; function V3.S4, e, ABCD
#define FIRST(e, next, w) STEPS(SHA1C, V16, e, next, w)
#define CHOOSE(e, next, w) STEPS(SHA1C, V16, e, next, w)
#define PARITY(e, next, w) STEPS(SHA1P, V17, e, next, w)
#define MAJORITY(e, next, w) STEPS(SHA1M, V18, e, next, w)
#define LAST(e, next, w) STEPS(SHA1P, V19, e, next, w)

#define CLEAR_ZERO VEOR ZERO.B16, ZERO.B16, ZERO.B16

#define ENTER \
	MOVD  chaining+0(FP), CHAINING; \
	VLD1  (CHAINING), [ABCD.S4]; \
	FMOVS 16(CHAINING), F1; \
	STEP_CONSTANTS; \
	CLEAR_ZERO; \
	MOVD  $lanes<>(SB), CONSTANTS; \
	MOVD  blocks_base+8(FP), START; \
	MOVD  blocks_len+16(FP), END; \
	MOVD  START, BLOCK; \
	ADD   START, END; \
	MOVD  pool_base+32(FP), NEXT; \
	MOVD  pool_len+40(FP), FULL; \
	MOVD  $slot__size, R9; \
	MUL   R9, FULL; \
	ADD   NEXT, FULL

#define LEAVE \
	VST1  [ABCD.S4], (CHAINING); \
	FMOVS F1, 16(CHAINING); \
	SUB   START, BLOCK; \
	MOVD  BLOCK, ret+56(FP); \
	RET

#define BEGIN_BLOCK \
	SUB  START, BLOCK, R9; \
	MOVD R9, slot_offset(NEXT); \
	MESSAGE; \
	VMOV ABCD.B16, ABCD_IN.B16; \
	VMOV E0.B16, E_IN.B16

#define END_BLOCK \
	VADD ABCD_IN.S4, ABCD.S4, ABCD.S4; \
	VADD E_IN.S4, E0.S4, E0.S4; \
	KEEP(ABCD, const_atOutput); \
	KEEP(E0, const_atOutput+4)

#define GO_ON_OR(label) CMP BLOCK, END; BEQ label; CMP NEXT, FULL; BEQ label

#define BEGIN_TURNS MOVD NEXT, BEHIND; ADD $slot__size, NEXT; ADD $slot__size, NEXT, UNUSED
#define KEEP_RESULT MOVD ALIVE, slot_alive(BEHIND)
#define TAKE_TURNS \
	CMP  $0, ALIVE; \
	CSEL NE, UNUSED, BEHIND, R9; \
	MOVD NEXT, BEHIND; \
	MOVD R9, NEXT; \
	ADD  $slot__size, UNUSED, R9; \
	CSEL NE, R9, UNUSED, UNUSED

#define ENTER_PREFIX MOVD s+0(FP), BEHIND; MOVD $lanes<>(SB), CONSTANTS; CLEAR_ZERO
#define LEAVE_PREFIX MOVD ALIVE, ret+8(FP); RET

#define WORDS(t, to) FMOVQ (4*(t-const_firstWord))(BEHIND), to

#define TOP_BIT(t, bit, to) MOVWU (4*(t-const_firstWord))(BEHIND), to; LSLW $(31-bit), to
#define DIFFER(a, aBit, b, bBit, to) TOP_BIT(a, aBit, to); TOP_BIT(b, bBit, R9); EORW R9, to; ASRW $31, to

#define ALIVE_OF_DEAD_LANES(dead) \
	VMOV dead.D[0], ALIVE; \
	VMOV dead.D[1], R9; \
	ORR  R9, ALIVE; \
	ORR  ALIVE>>32, ALIVE; \
	MVNW ALIVE, ALIVE
