//go:build !purego

#include "textflag.h"
#include "arm64.h"

#undef KEEP
#define KEEP(vector, i)

// Turns the block's words of round n into the partner's.
#define PARTNER(n, w) FMOVQ (16*n)(R0), F22; VEOR V22.B16, w.B16, w.B16

TEXT ·screen(SB), NOSPLIT, $0-25
	MOVD  s+0(FP), BEHIND
	MOVD  block+8(FP), BLOCK
	MOVD  difference+16(FP), R0
	STEP_CONSTANTS
	WORDS(52, F5); PARTNER(13, W1)
	WORDS(56, F6); PARTNER(14, W2)
	WORDS(60, F7); PARTNER(15, W3)
	WORDS(64, F4); PARTNER(16, W0)
	ADD   $(4*const_atEarlier), BEHIND
	VLD1  (BEHIND), [V24.S4, V25.S4, V26.S4, V27.S4] // earlier, state and output
	SHA1H V24, E1
	VMOV  V25.B16, ABCD.B16
	MIDDLE_TO_END

	VSUB ABCD.S4, V26.S4, ABCD.S4
	VSUB E0.S4, V27.S4, E0.S4
	MESSAGE
	PARTNER(0, W0); PARTNER(1, W1); PARTNER(2, W2); PARTNER(3, W3)
	START_TO_MIDDLE

	VEOR V25.B16, ABCD.B16, ABCD.B16
	VMOV ABCD.D[0], R0
	VMOV ABCD.D[1], R1
	ORR  R1, R0
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, ret+24(FP)
	RET
